// All quotient counts are even exactly when, for each q >= 1, an even number of piles hold at least
// q * amount stones. A move changes one of those numbers, so exactly one of them must be odd.
#include <cstdio>

const int MAX_PILE = 1000000;
int at_least[2 * MAX_PILE + 1];

int main() {
    int n;
    scanf("%d", &n);
    while (n--) {
        int pile;
        scanf("%d", &pile);
        at_least[pile]++;
    }
    for (int size = MAX_PILE; size > 0; size--) at_least[size] += at_least[size + 1];

    long long winning = 0;
    for (int amount = 1; at_least[amount] > 0; amount++) {
        int odd = 0, movable = 0;
        for (int size = amount; at_least[size] > 0 && odd < 2; size += amount) {
            if (at_least[size] % 2 == 1) {
                odd++;
                movable = at_least[size] - at_least[size + amount];
            }
        }
        if (odd == 1) winning += movable;
    }
    printf("%lld\n", winning);
    return 0;
}
