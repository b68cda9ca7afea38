// Finds B's pile as the largest one below A's, which misses a pile equal to A's.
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
    int moves = 0;
    for (int best = largest(p); piles[best] > 0; best = largest(p)) {
        int taken = piles[best];
        piles[best] = 0;
        moves++;
        int second = -1;
        for (int i = 0; i < p; i++)
            if (piles[i] > 0 && piles[i] < taken && (second < 0 || piles[i] > piles[second])) second = i;
        if (second < 0) second = largest(p);
        if (piles[second] == 0) break;
        piles[second]--;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
