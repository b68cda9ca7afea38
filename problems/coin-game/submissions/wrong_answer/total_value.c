// Divides the total value by 115, as if coins could be changed.
#include <stdio.h>

int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    int moves = (75 * x + 10 * y) / 115;
    puts(moves % 2 == 1 ? "Alice" : "Bob");
    return 0;
}
