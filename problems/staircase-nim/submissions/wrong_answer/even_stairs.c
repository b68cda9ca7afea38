// Numbers the stairs from 0, and so picks the even ones.
#include <stdio.h>

int main(void) {
    int n, pile;
    int xor = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        if ((i - 1) % 2 == 1) xor ^= pile;
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
