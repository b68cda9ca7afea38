// Searches the whole game tree. Gives up on a large board.
#include <assert.h>
#include <stdio.h>

#define MOST_POSITIONS 20000
#define MOST_STONES 100

int n, piles[20], stride[20];
char memo[MOST_POSITIONS][MOST_STONES + 1];  // 0 unknown, 1 lost, 2 won

// `code` numbers the position before the move: pile i is the digit of weight stride[i].
int move_wins(int code, int pile, int taken) {
    code -= taken * stride[pile];
    if (memo[code][taken]) return memo[code][taken] == 2;
    int answered = 0;
    piles[pile] -= taken;
    for (int i = 0; i < n && !answered; i++)
        for (int reply = taken; reply <= piles[i] && !answered; reply += taken)
            answered = move_wins(code, i, reply);
    piles[pile] += taken;
    memo[code][taken] = answered ? 1 : 2;
    return !answered;
}

int main(void) {
    long long positions = 1;
    int code = 0;
    scanf("%d", &n);
    assert(n <= 20);
    for (int i = 0; i < n; i++) {
        scanf("%d", &piles[i]);
        assert(piles[i] <= MOST_STONES);
        stride[i] = positions;
        positions *= piles[i] + 1;
        assert(positions <= MOST_POSITIONS);
        code += piles[i] * stride[i];
    }
    int winning = 0;
    for (int i = 0; i < n; i++)
        for (int taken = 1; taken <= piles[i]; taken++) winning += move_wins(code, i, taken);
    printf("%d\n", winning);
    return 0;
}
