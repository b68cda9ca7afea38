// Tries every handful of coins, without knowing that only one is worth 115.
#include <stdio.h>

int wins(int x, int y) {
    for (int large = 0; large <= x && 75 * large <= 115; large++)
        for (int small = 0; small <= y && 10 * small <= 115; small++)
            if (75 * large + 10 * small == 115 && !wins(x - large, y - small)) return 1;
    return 0;
}

int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    puts(wins(x, y) ? "Alice" : "Bob");
    return 0;
}
