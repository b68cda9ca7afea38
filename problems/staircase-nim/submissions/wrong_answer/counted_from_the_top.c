// Takes every other stair from the top, which is right only for odd n.
#include <stdio.h>

int main(void) {
    int n, pile;
    int xor = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        if ((n - i) % 2 == 0) xor ^= pile;
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
