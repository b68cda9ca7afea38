// Divides every pile by every amount. O(n * M), which is enough for the first two subtasks.
#include <stdio.h>
#include <unistd.h>

int piles[100000], count[1000001];

int main(void) {
    alarm(30);  // So that it ends even where no limit is enforced.
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    int largest = 0;
    for (int i = 0; i < n; i++)
        if (piles[i] > largest) largest = piles[i];
    long long winning = 0;
    for (int amount = 1; amount <= largest; amount++) {
        int odd = 0;
        for (int i = 0; i < n; i++) {
            int quotient = piles[i] / amount;
            if (quotient > 0) odd += ++count[quotient] % 2 == 1 ? 1 : -1;
        }
        for (int i = 0; i < n; i++) {
            int quotient = piles[i] / amount;
            if (quotient == 0 || count[quotient] % 2 == 0) continue;
            winning += quotient == 1 ? odd == 1 : odd == 2 && count[quotient - 1] % 2 == 1;
        }
        for (int i = 0; i < n; i++) count[piles[i] / amount] = 0;
    }
    printf("%lld\n", winning);
    return 0;
}
