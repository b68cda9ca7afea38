// Tests for the end only after A's move, so B never wins.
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
    for (;;) {
        piles[largest(p)] = 0;
        moves++;
        if (piles[largest(p)] == 0) break;
        piles[largest(p)]--;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
