"""Of the moves that leave a xor of 0, makes the one that takes most."""

from functools import reduce
from operator import xor

input()
piles = list(map(int, input().split()))
while True:
    total = reduce(xor, piles)
    amount, index = max((pile - (pile ^ total), i) for i, pile in enumerate(piles))
    print(index + 1, amount, flush=True)
    piles[index] -= amount
    if not any(piles):
        break
    number, amount = map(int, input().split())
    piles[number - 1] -= amount
