// Missed case: looks for the partner of remainder 0 under remainder k.
#include <stdio.h>

static int seen[1000001], rest[100000];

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
            pairs += seen[k - rest[i]];
            seen[rest[i]]++;
        }
        for (int i = 0; i < n; i++) seen[rest[i]] = 0;
        printf("%lld\n", pairs);
    }
}
