// Knows that a single stone goes in one move, but not that B makes new single stones.
#include <stdio.h>

int piles[1000];

int main(void) {
    int p;
    scanf("%d", &p);
    for (int i = 0; i < p; i++) scanf("%d", &piles[i]);
    int ones = 0, larger = 0;
    for (int i = 0; i < p; i++) {
        ones += piles[i] == 1;
        larger += piles[i] > 1;
    }
    int moves = (larger > 0 ? 2 * larger - 1 : 0) + ones;
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
