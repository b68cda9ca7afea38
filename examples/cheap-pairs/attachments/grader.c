#include <stdio.h>

#include "pairs.h"

int main(void) {
    static int price[100000];
    int n;
    long long budget;
    if (scanf("%d %lld", &n, &budget) != 2) return 1;
    for (int i = 0; i < n; i++) {
        if (scanf("%d", &price[i]) != 1) return 1;
    }
    printf("%lld\n", cheap_pairs(n, budget, price));
    return 0;
}
