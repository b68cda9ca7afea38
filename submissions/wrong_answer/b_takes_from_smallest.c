// Misreads B's rule: takes the stone from the smallest non-empty pile.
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
        if (moves % 2 == 0) {
            piles[best] = 0;
        } else {
            for (int i = 0; i < p; i++)
                if (piles[i] > 0 && piles[i] < piles[best]) best = i;
            piles[best]--;
        }
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
