// Quadratic time: counts subtree sizes by climbing from every house to the root.
#include <stdio.h>

#define MAX_N 100001
static int head[MAX_N], next[2 * MAX_N], to[2 * MAX_N], arcs;
static int order[MAX_N], parent[MAX_N], size[MAX_N];
static long long total[MAX_N];

static void add_arc(int u, int v) {
    to[++arcs] = v;
    next[arcs] = head[u];
    head[u] = arcs;
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        add_arc(u, v);
        add_arc(v, u);
    }
    int seen = 0;
    order[seen++] = 1;
    for (int i = 0; i < seen; i++) {
        int u = order[i];
        for (int arc = head[u]; arc; arc = next[arc]) {
            if (to[arc] == parent[u]) continue;
            parent[to[arc]] = u;
            order[seen++] = to[arc];
        }
    }
    for (int house = 2; house <= n; house++) {
        for (int u = house; u != 1; u = parent[u]) {
            size[u]++;
            total[1]++;
        }
    }
    for (int i = 1; i < seen; i++) {
        int u = order[i];
        total[u] = total[parent[u]] + n - 2 * size[u];
    }
    int best = 1;
    for (int u = 2; u <= n; u++)
        if (total[u] < total[best]) best = u;
    printf("%d %lld\n", best, total[best]);
}
