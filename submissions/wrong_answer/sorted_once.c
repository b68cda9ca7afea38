// Sorts once, and assumes that the pile B took from is still the largest.
#include <stdio.h>
#include <stdlib.h>

int piles[1001];

int descending(const void *a, const void *b) {
    return *(const int *)b - *(const int *)a;
}

int main(void) {
    int p;
    scanf("%d", &p);
    for (int i = 0; i < p; i++) scanf("%d", &piles[i]);
    qsort(piles, p, sizeof piles[0], descending);
    int moves = 0, front = 0;
    while (piles[front] > 0) {
        piles[front] = moves % 2 == 0 ? 0 : piles[front] - 1;
        if (piles[front] == 0) front++;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
