// Finds the largest pile by trying every size from the top down. O(p * largest pile).
#include <stdio.h>
#include <unistd.h>

int piles[1000];

int main(void) {
    alarm(30);  // So that it ends even where no limit is enforced.
    int p;
    scanf("%d", &p);
    for (int i = 0; i < p; i++) scanf("%d", &piles[i]);
    int level = 0, moves = 0;
    for (int i = 0; i < p; i++)
        if (piles[i] > level) level = piles[i];
    for (; level > 0; level--) {
        for (int i = 0; i < p; i++) {
            if (piles[i] != level) continue;
            piles[i] = moves % 2 == 0 ? 0 : level - 1;
            moves++;
        }
    }
    printf("%c %d\n", moves % 2 == 1 ? 'A' : 'B', moves);
    return 0;
}
