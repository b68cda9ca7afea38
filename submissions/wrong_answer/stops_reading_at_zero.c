// Reads piles until the input ends or a pile is 0.
#include <stdio.h>

int piles[1000];

int largest(int p) {
    int best = 0;
    for (int i = 1; i < p; i++)
        if (piles[i] > piles[best]) best = i;
    return best;
}

int main(void) {
    int p = 0, size;
    scanf("%*d");
    while (scanf("%d", &size) == 1 && size != 0) piles[p++] = size;
    int moves = 0;
    for (int best = largest(p); piles[best] > 0; best = largest(p)) {
        piles[best] = moves % 2 == 0 ? 0 : piles[best] - 1;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
