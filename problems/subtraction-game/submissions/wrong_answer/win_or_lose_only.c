// Xors whether each pile alone is a win, instead of its Sprague-Grundy value.
#include <stdio.h>

int k, amounts[100], won[10001];

int main(void) {
    scanf("%d", &k);
    for (int j = 0; j < k; j++) scanf("%d", &amounts[j]);
    for (int size = 0; size <= 10000; size++)
        for (int j = 0; j < k; j++)
            if (amounts[j] <= size && !won[size - amounts[j]]) won[size] = 1;
    int n, pile, xor = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &pile);
        xor ^= won[pile];
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
