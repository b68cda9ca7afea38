// Reads the stairs in pairs, and leaves out an odd one at the top.
#include <stdio.h>

int main(void) {
    int n, pile;
    int xor = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        if (i % 2 == 1 && i + 1 <= n) xor ^= pile;
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
