// Takes the xor of every stair.
#include <stdio.h>

int main(void) {
    int n, pile;
    int xor = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        xor ^= pile;
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
