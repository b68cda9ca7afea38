// Breaks ties the other way. Equal piles are interchangeable, so the output is the same.
#include <stdio.h>

int piles[1000];

int main(void) {
    int p, moves = 0;
    long long total = 0;
    scanf("%d", &p);
    for (int i = 0; i < p; i++) {
        scanf("%d", &piles[i]);
        total += piles[i];
    }
    while (total > 0) {
        int best = 0;
        for (int i = 1; i < p; i++)
            if (piles[i] >= piles[best]) best = i;
        int taken = moves % 2 == 0 ? piles[best] : 1;
        piles[best] -= taken;
        total -= taken;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
