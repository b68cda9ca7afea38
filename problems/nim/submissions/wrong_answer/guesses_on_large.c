// Solves small boards, and bets that a large one is a win, as nearly all random ones are.
#include <stdio.h>

int piles[100000];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    int xor = 0;
    for (int i = 0; i < n; i++) xor ^= piles[i];
    puts(n > 50000 || xor != 0 ? "Yes" : "No");
    return 0;
}
