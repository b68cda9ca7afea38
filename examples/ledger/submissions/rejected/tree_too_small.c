// Array too small: a recursive segment tree needs more than 2n nodes.
#include <stdio.h>

#define NODES 800005
static long long sum[NODES], pending[NODES];

static void apply(int node, int width, long long x) {
    sum[node] += x * width;
    pending[node] += x;
}

// Adds x to the accounts l..r, and returns their new total.
static long long visit(int node, int from, int to, int l, int r, int x) {
    if (r < from || to < l) return 0;
    if (l <= from && to <= r) {
        apply(node, to - from + 1, x);
        return sum[node];
    }
    int middle = (from + to) / 2;
    apply(2 * node, middle - from + 1, pending[node]);
    apply(2 * node + 1, to - middle, pending[node]);
    pending[node] = 0;
    long long total = visit(2 * node, from, middle, l, r, x) + visit(2 * node + 1, middle + 1, to, l, r, x);
    sum[node] = sum[2 * node] + sum[2 * node + 1];
    return total;
}

int main(void) {
    int n, q;
    scanf("%d %d", &n, &q);
    while (q--) {
        char kind[4];
        int l, r, x = 0;
        scanf("%3s %d %d", kind, &l, &r);
        if (kind[0] == 'a') scanf("%d", &x);
        long long total = visit(1, 1, n, l, r, x);
        if (kind[0] == 's') printf("%lld\n", total);
    }
}
