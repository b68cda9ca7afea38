// Wants to leave at least one stone in the pile.
#include <stdio.h>

int piles[100000];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    int xor = 0;
    for (int i = 0; i < n; i++) xor ^= piles[i];
    for (int i = 0; i < n; i++) {
        if ((piles[i] ^ xor) > 0 && (piles[i] ^ xor) < piles[i]) {
            printf("%d %d\n", i + 1, piles[i] - (piles[i] ^ xor));
            return 0;
        }
    }
    puts("No");
    return 0;
}
