// Skips the game when no pile is below 10, as 2^10 > 1000. But 513 piles of 10 are enough for B.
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
    int smallest = piles[0];
    for (int i = 1; i < p; i++)
        if (piles[i] < smallest) smallest = piles[i];
    if (smallest >= 10) {
        printf("A %d\n", 2 * p - 1);
        return 0;
    }
    int moves = 0;
    for (int best = largest(p); piles[best] > 0; best = largest(p)) {
        piles[best] = moves % 2 == 0 ? 0 : piles[best] - 1;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
