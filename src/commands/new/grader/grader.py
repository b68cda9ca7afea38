from solution import largest

input()
print(largest([int(value) for value in input().split()]))
