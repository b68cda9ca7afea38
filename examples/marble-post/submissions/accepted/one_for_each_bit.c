#include <stdio.h>

int main(void) {
    char role[16];
    int x = 0, number;
    if (scanf("%15s %d", role, &number) != 2) return 1;
    if (role[0] == 's') {
        printf("%d", __builtin_popcount(number));
        for (int bit = 0; bit < 20; bit++) {
            if (number >> bit & 1) printf(" %d", bit);
        }
        printf("\n");
        return 0;
    }
    while (scanf("%d", &number) == 1) x |= 1 << number;
    printf("%d\n", x);
    return 0;
}
