input()
best = -1000000000
for value in map(int, input().split()):
    best = max(best, value)
print(best)
