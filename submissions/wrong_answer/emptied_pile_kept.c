// Leaves the pile that B has just emptied on the board, for somebody to take.
#include <stdio.h>

#define GONE (-1)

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
    for (int i = 0; i < p; i++)
        if (piles[i] == 0) piles[i] = GONE;
    int moves = 0;
    for (int best = largest(p); piles[best] != GONE; best = largest(p)) {
        piles[best] = moves % 2 == 0 ? GONE : piles[best] - 1;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
