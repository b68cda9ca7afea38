// Keeps the xor in 16 bits.
#include <stdio.h>

int main(void) {
    int n, pile;
    unsigned short xor = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        xor ^= pile;
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
