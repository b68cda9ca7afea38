// Off by one: updates stop short of account n.
#include <stdio.h>

static long long slope[400002], offset[400002];
static int n;

static void add_from(int first, long long x) {
    for (int i = first; i < n; i += i & -i) {
        slope[i] += x;
        offset[i] += x * (first - 1);
    }
}

static long long sum_to(int last) {
    long long total = 0;
    for (int i = last; i > 0; i -= i & -i) total += slope[i] * last - offset[i];
    return total;
}

int main(void) {
    int q;
    scanf("%d %d", &n, &q);
    while (q--) {
        char kind[4];
        int l, r, x;
        scanf("%3s %d %d", kind, &l, &r);
        if (kind[0] == 'a') {
            scanf("%d", &x);
            add_from(l, x);
            add_from(r + 1, -x);
        } else {
            printf("%lld\n", sum_to(r) - sum_to(l - 1));
        }
    }
}
