// Counts a bag before looking for its partners, so it may pair with itself.
#include <stdio.h>

static int seen[1000000], rest[100000];

int main(void) {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d", &n, &k);
        long long pairs = 0;
        for (int i = 0; i < n; i++) {
            int sweets;
            scanf("%d", &sweets);
            rest[i] = sweets % k;
            seen[rest[i]]++;
            pairs += seen[(k - rest[i]) % k];
        }
        for (int i = 0; i < n; i++) seen[rest[i]] = 0;
        printf("%lld\n", pairs);
    }
}
