"""Called as `checker INPUT OUTPUT ANSWER`.

It exits with 0 to accept and with 1 to reject, and says why on standard error.
"""

import sys
from pathlib import Path

n, *values = map(int, Path(sys.argv[1]).read_text().split())
try:
    (chosen,) = map(int, Path(sys.argv[2]).read_bytes().split())
except ValueError:
    sys.exit("expected one integer")
if chosen not in values:
    sys.exit("that is not one of the integers")
if 2 * sum(value > chosen for value in values) >= n:
    sys.exit("too many of the integers are greater")
