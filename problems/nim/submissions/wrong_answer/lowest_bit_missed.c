// Counts the bits from 1, and so never looks at bit 0.
#include <stdio.h>

int main(void) {
    int n, pile;
    int xor = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        for (int bit = 1; bit <= 30; bit++) xor ^= pile & (1 << bit);
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
