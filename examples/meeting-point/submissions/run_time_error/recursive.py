# Deep recursion: a long chain of houses exceeds Python's recursion limit.
import sys


def main():
    numbers = map(int, sys.stdin.buffer.read().split())
    n = next(numbers)
    roads = [[] for _ in range(n + 1)]
    for u, v in zip(numbers, numbers):
        roads[u].append(v)
        roads[v].append(u)
    size = [1] * (n + 1)
    centres = []

    def visit(u, parent):
        largest = 0
        for v in roads[u]:
            if v != parent:
                visit(v, u)
                size[u] += size[v]
                largest = max(largest, size[v])
        if 2 * max(largest, n - size[u]) <= n:
            centres.append(u)

    visit(1, 0)
    print(min(centres), sum(min(below, n - below) for below in size[2:]))


main()
