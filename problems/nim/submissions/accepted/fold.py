"""Folds the piles together with xor."""

from functools import reduce
from operator import xor

input()
print("YES" if reduce(xor, map(int, input().split())) else "NO")
