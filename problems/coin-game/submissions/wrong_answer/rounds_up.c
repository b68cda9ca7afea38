// Rounds y / 4 up, as if fewer than four small coins made a move.
#include <stdio.h>

int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    int fours = (y + 3) / 4;
    int moves = x < fours ? x : fours;
    puts(moves % 2 == 1 ? "Alice" : "Bob");
    return 0;
}
