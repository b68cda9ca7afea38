// Misses the moves that pair two neighbouring quotients.
#include <stdio.h>

int at_least[2000001];

int count(int amount, int quotient) {
    return at_least[quotient * amount] - at_least[(quotient + 1) * amount];
}

int main(void) {
    int n, pile, largest = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &pile);
        at_least[pile]++;
        if (pile > largest) largest = pile;
    }
    for (int size = largest; size > 0; size--) at_least[size] += at_least[size + 1];
    long long winning = 0;
    for (int amount = 1; amount <= largest; amount++) {
        int odd = 0, upper = 0;
        for (int quotient = 1; quotient * amount <= largest && odd < 3; quotient++) {
            if (count(amount, quotient) % 2 == 0) continue;
            odd++;
            upper = quotient;
        }
        if (odd == 1 && upper == 1) winning += count(amount, 1);
    }
    printf("%lld\n", winning);
    return 0;
}
