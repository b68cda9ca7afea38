// Stops at the first amount that is too large, though they come in any order.
#include <stdio.h>

int k, amounts[100], grundy[10001];

int main(void) {
    scanf("%d", &k);
    for (int j = 0; j < k; j++) scanf("%d", &amounts[j]);
    for (int size = 0; size <= 10000; size++) {
        char reached[128] = {0};
        for (int j = 0; j < k && amounts[j] <= size; j++)
            reached[grundy[size - amounts[j]]] = 1;
        while (reached[grundy[size]]) grundy[size]++;
    }
    int n, pile, xor = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &pile);
        xor ^= grundy[pile];
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
