// Takes time in k for every case, though only the sum of n is bounded.
#include <stdio.h>

static long long bags[1000000];

int main(void) {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n, k;
        scanf("%d %d", &n, &k);
        for (int r = 0; r < k; r++) bags[r] = 0;
        for (int i = 0; i < n; i++) {
            int sweets;
            scanf("%d", &sweets);
            bags[sweets % k]++;
        }
        long long pairs = bags[0] * (bags[0] - 1) / 2;
        for (int r = 1; 2 * r < k; r++) pairs += bags[r] * bags[k - r];
        if (k % 2 == 0) pairs += bags[k / 2] * (bags[k / 2] - 1) / 2;
        printf("%lld\n", pairs);
    }
}
