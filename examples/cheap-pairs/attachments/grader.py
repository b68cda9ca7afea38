from solution import cheap_pairs

budget = int(input().split()[1])
print(cheap_pairs(budget, [int(word) for word in input().split()]))
