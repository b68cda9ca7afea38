// Plays as if a move took exactly one stone.
#include <stdio.h>

int main(void) {
    int n, pile;
    long long total = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &pile);
        total += pile;
    }
    puts(total % 2 == 1 ? "Yes" : "No");
    return 0;
}
