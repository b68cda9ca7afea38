// Quadratic time: visits every account of every range.
#include <stdio.h>

static long long balance[400001];

int main(void) {
    int n, q;
    scanf("%d %d", &n, &q);
    while (q--) {
        char kind[4];
        int l, r, x = 0;
        scanf("%3s %d %d", kind, &l, &r);
        if (kind[0] == 'a') scanf("%d", &x);
        long long total = 0;
        for (int i = l; i <= r; i++) {
            balance[i] += x;
            total += balance[i];
        }
        if (kind[0] == 's') printf("%lld\n", total);
    }
}
