// Searches the game on all the piles at once, without Sprague-Grundy values. Gives up on a large board.
#include <assert.h>
#include <stdio.h>

#define MOST_POSITIONS 20000

int k, amounts[100], n, piles[20];
char memo[MOST_POSITIONS];  // 0 unknown, 1 lost, 2 won
int stride[20];

// `code` numbers the position: pile i is the digit of weight stride[i].
int wins(int code) {
    if (memo[code]) return memo[code] == 2;
    int won = 0;
    for (int i = 0; i < n && !won; i++) {
        for (int j = 0; j < k && !won; j++) {
            int taken = amounts[j];
            if (taken > piles[i]) continue;
            piles[i] -= taken;
            won = !wins(code - taken * stride[i]);
            piles[i] += taken;
        }
    }
    memo[code] = won ? 2 : 1;
    return won;
}

int main(void) {
    scanf("%d", &k);
    for (int j = 0; j < k; j++) scanf("%d", &amounts[j]);
    long long positions = 1;
    int code = 0;
    scanf("%d", &n);
    assert(n <= 20);
    for (int i = 0; i < n; i++) {
        scanf("%d", &piles[i]);
        stride[i] = positions;
        positions *= piles[i] + 1;
        assert(positions <= MOST_POSITIONS);
        code += piles[i] * stride[i];
    }
    puts(wins(code) ? "Yes" : "No");
    return 0;
}
