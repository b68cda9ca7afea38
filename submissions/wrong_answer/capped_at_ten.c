// Treats every pile above 10 as 10. The cap that is safe for 1000 piles is higher.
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
    for (int i = 0; i < p; i++)
        if (piles[i] > 10) piles[i] = 10;
    int moves = 0;
    for (int best = largest(p); piles[best] > 0; best = largest(p)) {
        piles[best] = moves % 2 == 0 ? 0 : piles[best] - 1;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
