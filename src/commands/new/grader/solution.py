def largest(values: list[int]) -> int:
    return max([-1000000000, *values])
