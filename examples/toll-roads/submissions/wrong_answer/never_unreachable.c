// Missed case: prints its infinity when there is no route.
#include <stdio.h>

#define MAX 50001
#define FAR 1000000000000000000LL
typedef struct { long long cost; int town; } Entry;
static int head[MAX], next[2 * MAX], to[2 * MAX], toll[2 * MAX], arcs;
static long long cost[MAX];
static Entry heap[2 * MAX];
static int queued;

static void add_arc(int u, int v, int w) {
    to[++arcs] = v;
    toll[arcs] = w;
    next[arcs] = head[u];
    head[u] = arcs;
}

static void push(Entry entry) {
    int i = ++queued;
    for (; i > 1 && heap[i / 2].cost > entry.cost; i /= 2) heap[i] = heap[i / 2];
    heap[i] = entry;
}

static Entry pop(void) {
    Entry top = heap[1], last = heap[queued--];
    int i = 1;
    for (int child = 2; child <= queued; i = child, child *= 2) {
        if (child < queued && heap[child + 1].cost < heap[child].cost) child++;
        if (heap[child].cost >= last.cost) break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return top;
}

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        add_arc(u, v, w);
        add_arc(v, u, w);
    }
    for (int u = 2; u <= n; u++) cost[u] = FAR;
    push((Entry){0, 1});
    while (queued > 0) {
        Entry here = pop();
        if (here.cost > cost[here.town]) continue;
        for (int arc = head[here.town]; arc; arc = next[arc]) {
            long long offer = here.cost + toll[arc];
            if (offer < cost[to[arc]]) {
                cost[to[arc]] = offer;
                push((Entry){offer, to[arc]});
            }
        }
    }
    printf("%lld\n", cost[n]);
}
