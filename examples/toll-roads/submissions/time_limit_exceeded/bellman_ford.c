// Quadratic time: sweeps over all roads until nothing changes, which is slow on long routes.
#include <stdio.h>

#define MAX 50001
#define FAR 1000000000000000000LL
static int u[MAX], v[MAX], w[MAX];
static long long cost[MAX];

static int relax(int from, int to, int toll) {
    if (cost[from] + toll >= cost[to]) return 0;
    cost[to] = cost[from] + toll;
    return 1;
}

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) scanf("%d %d %d", &u[i], &v[i], &w[i]);
    for (int town = 2; town <= n; town++) cost[town] = FAR;
    for (int changed = 1; changed;) {
        changed = 0;
        for (int i = 0; i < m; i++) changed |= relax(u[i], v[i], w[i]) | relax(v[i], u[i], w[i]);
    }
    printf("%lld\n", cost[n] == FAR ? -1 : cost[n]);
}
