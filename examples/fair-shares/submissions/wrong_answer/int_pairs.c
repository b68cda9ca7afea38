// Overflow: the number of pairs is 32-bit.
#include <stdio.h>

static int seen[1000000], rest[100000];

int main(void) {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d", &n, &k);
        int pairs = 0;
        for (int i = 0; i < n; i++) {
            int sweets;
            scanf("%d", &sweets);
            rest[i] = sweets % k;
            pairs += seen[(k - rest[i]) % k];
            seen[rest[i]]++;
        }
        for (int i = 0; i < n; i++) seen[rest[i]] = 0;
        printf("%d\n", pairs);
    }
}
