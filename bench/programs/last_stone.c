#include <stdio.h>

int main(void) {
    int count, moves = 0, piles[1000];
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < count; i++)
        if (scanf("%d", &piles[i]) != 1) return 1;
    for (;; moves++) {
        int largest = 0;
        for (int i = 1; i < count; i++)
            if (piles[i] > piles[largest]) largest = i;
        if (piles[largest] == 0) break;
        piles[largest] = moves % 2 ? piles[largest] - 1 : 0;
    }
    printf("%c %d\n", moves % 2 ? 'A' : 'B', moves);
}
