from bisect import bisect_right


def cheap_pairs(budget: int, price: list[int]) -> int:
    price.sort()
    return sum(bisect_right(price, budget - own, 0, i) for i, own in enumerate(price))
