// Takes the values to repeat with the smallest plus the largest amount, as they do for two.
#include <stdio.h>

int k, amounts[100], grundy[10001];

int main(void) {
    scanf("%d", &k);
    for (int j = 0; j < k; j++) scanf("%d", &amounts[j]);
    int least = amounts[0], most = amounts[0];
    for (int j = 0; j < k; j++) {
        if (amounts[j] < least) least = amounts[j];
        if (amounts[j] > most) most = amounts[j];
    }
    for (int size = 0; size <= 10000; size++) {
        char reached[128] = {0};
        for (int j = 0; j < k; j++)
            if (amounts[j] <= size) reached[grundy[size - amounts[j]]] = 1;
        while (reached[grundy[size]]) grundy[size]++;
    }
    int n, pile, xor = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &pile);
        xor ^= grundy[pile % (least + most)];
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
