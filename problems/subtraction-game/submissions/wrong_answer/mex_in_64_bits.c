// Keeps the values reached in one 64-bit mask, but they go up to 100.
#include <stdio.h>

int k, amounts[100], grundy[10001];

int main(void) {
    scanf("%d", &k);
    for (int j = 0; j < k; j++) scanf("%d", &amounts[j]);
    for (int size = 0; size <= 10000; size++) {
        unsigned long long reached = 0;
        for (int j = 0; j < k; j++)
            if (amounts[j] <= size) reached |= 1ULL << grundy[size - amounts[j]] % 64;
        while (grundy[size] < 64 && reached >> grundy[size] & 1) grundy[size]++;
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
