// Passes the turn before testing for an empty board, so it names the loser.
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
    char player = 'A';
    int moves = 0;
    do {
        int best = largest(p);
        piles[best] = player == 'A' ? 0 : piles[best] - 1;
        moves++;
        player = player == 'A' ? 'B' : 'A';
    } while (piles[largest(p)] > 0);
    printf("%c %d\n", player, moves);
    return 0;
}
