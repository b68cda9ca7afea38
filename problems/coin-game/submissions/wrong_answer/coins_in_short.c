// Keeps the counts in 16 bits.
#include <stdio.h>

int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    unsigned short large = x, small = y;
    int moves = large < small / 4 ? large : small / 4;
    puts(moves % 2 == 1 ? "Alice" : "Bob");
    return 0;
}
