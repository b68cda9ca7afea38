// Believes that B cannot wear down a pile of more than 3 stones before A takes it.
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
        if (moves % 2 == 0) piles[best] = 0;
        else if (piles[best] <= 3) piles[best]--;
        moves++;
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
