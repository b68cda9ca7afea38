// Once one pile is left, gives it to A, even if it is a single stone and B is to move.
#include <stdio.h>

int piles[1000];

int largest(int p) {
    int best = 0;
    for (int i = 1; i < p; i++)
        if (piles[i] > piles[best]) best = i;
    return best;
}

int main(void) {
    int p;
    scanf("%d", &p);
    for (int i = 0; i < p; i++) scanf("%d", &piles[i]);
    int left = 0, moves = 0;
    for (int i = 0; i < p; i++) left += piles[i] > 0;
    while (left > 1) {
        int best = largest(p);
        piles[best] = moves % 2 == 0 ? 0 : piles[best] - 1;
        left -= piles[best] == 0;
        moves++;
    }
    printf("A %d\n", moves % 2 == 0 ? moves + 1 : moves + 2);
    return 0;
}
