import heapq

input()
piles = [-int(it) for it in input().split() if it != "0"]
heapq.heapify(piles)
moves = 0
while piles:
    largest = heapq.heappop(piles)
    if moves % 2 and largest < -1:
        heapq.heappush(piles, largest + 1)
    moves += 1
print("A" if moves % 2 else "B", moves)
