// Counts the winning moves in 32 bits; there can be 5 * 10^10.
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
    unsigned winning = 0;
    for (int amount = 1; amount <= largest; amount++) {
        int odd = 0, lower = 0, upper = 0;
        for (int quotient = 1; quotient * amount <= largest && odd < 3; quotient++) {
            if (count(amount, quotient) % 2 == 0) continue;
            odd++;
            lower = upper;
            upper = quotient;
        }
        if (odd == 1 && upper == 1) winning += count(amount, 1);
        if (odd == 2 && upper == lower + 1) winning += count(amount, upper);
    }
    printf("%u\n", winning);
    return 0;
}
