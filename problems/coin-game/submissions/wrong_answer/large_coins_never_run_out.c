// Counts only the small coins.
#include <stdio.h>

int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    int moves = y / 4;
    puts(moves % 2 == 1 ? "Alice" : "Bob");
    return 0;
}
