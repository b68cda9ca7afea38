// Finds each move by searching the whole game tree. Gives up on a large board.
#include <assert.h>
#include <stdio.h>

#define MOST_POSITIONS 20000

int n, piles[20];
char memo[MOST_POSITIONS];  // 0 unknown, 1 lost, 2 won
int stride[20];

// `code` numbers the position: pile i is the digit of weight stride[i].
int wins(int code) {
    if (memo[code]) return memo[code] == 2;
    int won = 0;
    for (int i = 0; i < n && !won; i++) {
        for (int taken = 1; taken <= piles[i] && !won; taken++) {
            piles[i] -= taken;
            won = !wins(code - taken * stride[i]);
            piles[i] += taken;
        }
    }
    memo[code] = won ? 2 : 1;
    return won;
}

int main(void) {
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
    for (;;) {
        int chosen = 0, taken = 0;
        for (int i = 0; i < n; i++) {
            for (int amount = 1; amount <= piles[i]; amount++) {
                piles[i] -= amount;
                if (!wins(code - amount * stride[i])) chosen = i, taken = amount;
                piles[i] += amount;
            }
        }
        code -= taken * stride[chosen];
        printf("%d %d\n", chosen + 1, taken);
        fflush(stdout);
        piles[chosen] -= taken;
        int left = 0, pile, amount;
        for (int i = 0; i < n; i++) left += piles[i];
        if (left == 0 || scanf("%d %d", &pile, &amount) != 2) break;
        piles[pile - 1] -= amount;
        code -= amount * stride[pile - 1];
    }
    return 0;
}
