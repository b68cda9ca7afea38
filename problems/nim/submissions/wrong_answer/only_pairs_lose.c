// Knows the mirror strategy and nothing else: the first player loses if the piles pair up.
#include <stdio.h>
#include <stdlib.h>

int piles[100001];

int descending(const void *a, const void *b) {
    return *(const int *)b - *(const int *)a;
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    qsort(piles, n, sizeof piles[0], descending);
    int paired = 1;
    for (int i = 0; i < n; i += 2) paired &= piles[i] == piles[i + 1];
    puts(paired ? "No" : "Yes");
    return 0;
}
