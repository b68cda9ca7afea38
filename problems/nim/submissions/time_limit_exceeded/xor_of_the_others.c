// Looks for a winning move, and works out the xor of the other piles anew for each. O(n^2).
#include <stdio.h>
#include <unistd.h>

int piles[100000];

int main(void) {
    alarm(30);  // So that it ends even where no limit is enforced.
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    int winning_moves = 0;
    for (int i = 0; i < n; i++) {
        int others = 0;
        for (int j = 1; j < n; j++) others ^= piles[(i + j) % n];
        winning_moves += others < piles[i];
    }
    puts(winning_moves > 0 ? "Yes" : "No");
    return 0;
}
