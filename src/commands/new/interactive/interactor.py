"""Called as `interactor INPUT OUTPUT ANSWER`, and talks to the solution on the standard streams.

It exits with 0 to accept and with 1 to reject, and says why on standard error.
"""

import os
import sys
from pathlib import Path

n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(int(os.environ["MAX_GUESSES"])):
    try:
        guess = int(sys.stdin.buffer.readline())
    except ValueError:
        sys.exit("expected a guess")
    if not 1 <= guess <= n:
        sys.exit("a guess is out of range")
    print("<" if secret < guess else ">" if secret > guess else "=", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit("too many guesses")
