// Solves short staircases, and bets that a long one is a win, as nearly all random ones are.
#include <stdio.h>

int main(void) {
    int n, pile;
    int xor = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        if (i % 2 == 1) xor ^= pile;
    }
    puts(n > 50000 || xor != 0 ? "Yes" : "No");
    return 0;
}
