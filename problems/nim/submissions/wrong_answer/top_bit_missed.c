// Looks at 29 bits, one too few for 10^9.
#include <stdio.h>

int main(void) {
    int n, pile;
    int xor = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        xor ^= pile & ((1 << 29) - 1);
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
