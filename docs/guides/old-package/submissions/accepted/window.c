#include <stdio.h>

int price[100000];

int main(void) {
    int n, budget, total = 0, start = 0, best = 0;
    scanf("%d %d", &n, &budget);
    for (int end = 0; end < n; end++) {
        scanf("%d", &price[end]);
        total += price[end];
        while (total > budget) total -= price[start++];
        if (end - start + 1 > best) best = end - start + 1;
    }
    printf("%d\n", best);
}
