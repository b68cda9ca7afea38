// Tests y > 4 where y >= 4 is meant, so exactly four small coins make no move.
#include <stdio.h>

int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    int moves = 0;
    for (; x > 0 && y > 4; x--, y -= 4) moves++;
    puts(moves % 2 == 1 ? "Alice" : "Bob");
    return 0;
}
