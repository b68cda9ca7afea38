// Searches the whole game tree. Gives up on a large staircase.
#include <assert.h>
#include <stdio.h>

#define MOST_POSITIONS 100000

int n, stones[21];          // stair 0 is the floor
char memo[MOST_POSITIONS];  // 0 unknown, 1 lost, 2 won
int stride[21];

// `code` numbers the position: stair i is the digit of weight stride[i], and the floor weighs 0.
int wins(int code) {
    if (memo[code]) return memo[code] == 2;
    int won = 0;
    for (int i = 1; i <= n && !won; i++) {
        for (int moved = 1; moved <= stones[i] && !won; moved++) {
            stones[i] -= moved;
            stones[i - 1] += moved;
            won = !wins(code - moved * stride[i] + moved * stride[i - 1]);
            stones[i - 1] -= moved;
            stones[i] += moved;
        }
    }
    memo[code] = won ? 2 : 1;
    return won;
}

int main(void) {
    long long positions = 1, above = 0;
    int code = 0;
    scanf("%d", &n);
    assert(n <= 20);
    for (int i = 1; i <= n; i++) scanf("%d", &stones[i]);
    for (int i = n; i >= 1; i--) {
        above += stones[i];
        stride[i] = positions;
        positions *= above + 1;
        assert(positions <= MOST_POSITIONS);
        code += stones[i] * stride[i];
    }
    puts(wins(code) ? "Yes" : "No");
    return 0;
}
