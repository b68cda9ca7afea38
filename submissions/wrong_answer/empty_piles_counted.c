// Counts the piles that are empty from the start among those still to be taken.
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
    int moves = 0, left = p;
    while (left > 0) {
        int best = largest(p);
        piles[best] = moves % 2 == 0 ? 0 : piles[best] - 1;
        if (piles[best] <= 0) {
            piles[best] = -1;
            left--;
        }
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
