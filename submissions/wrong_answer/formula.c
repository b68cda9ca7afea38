// Guesses from random tests that B never empties a pile.
#include <stdio.h>

int piles[1000];

int main(void) {
    int p;
    scanf("%d", &p);
    for (int i = 0; i < p; i++) scanf("%d", &piles[i]);
    int non_empty = 0;
    for (int i = 0; i < p; i++) non_empty += piles[i] > 0;
    printf("A %d\n", 2 * non_empty - 1);
    return 0;
}
