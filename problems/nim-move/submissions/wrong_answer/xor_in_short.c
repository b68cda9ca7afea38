// Keeps the xor in 16 bits.
#include <stdio.h>

int piles[100000];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    unsigned short xor = 0;
    for (int i = 0; i < n; i++) xor ^= piles[i];
    for (int i = 0; i < n; i++) {
        if ((piles[i] ^ xor) < piles[i]) {
            printf("%d %d\n", i + 1, piles[i] - (piles[i] ^ xor));
            return 0;
        }
    }
    puts("No");
    return 0;
}
