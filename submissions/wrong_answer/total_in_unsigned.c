// Keeps the total modulo 2^32, so it stops early when a multiple of 2^32 stones is left.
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
    unsigned total = 0;
    for (int i = 0; i < p; i++) total += piles[i];
    int moves = 0;
    while (total != 0) {
        int best = largest(p);
        int taken = moves % 2 == 0 ? piles[best] : 1;
        piles[best] -= taken;
        total -= taken;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
