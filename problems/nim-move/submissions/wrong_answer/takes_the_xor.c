// Takes as many stones as the xor says, from the first pile that has them.
#include <stdio.h>

int piles[100000];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    int xor = 0;
    for (int i = 0; i < n; i++) xor ^= piles[i];
    for (int i = 0; i < n; i++) {
        if (xor != 0 && piles[i] >= xor) {
            printf("%d %d\n", i + 1, xor);
            return 0;
        }
    }
    puts("No");
    return 0;
}
