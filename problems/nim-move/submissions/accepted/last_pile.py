"""Moves in the last pile that has the xor's top bit, so its move often differs from the jury's."""

from functools import reduce
from operator import xor

n = int(input())
piles = list(map(int, input().split()))
total = reduce(xor, piles)
if total == 0:
    print("NO")
else:
    top = 1 << (total.bit_length() - 1)
    index = next(i for i in reversed(range(n)) if piles[i] & top)
    print(index + 1, piles[index] - (piles[index] ^ total))
