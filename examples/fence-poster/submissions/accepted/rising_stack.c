// A stack of rising planks: popping one reveals how far its height extends on both sides.
#include <stdio.h>

static long long h[100002];
static int stack[100002];

int main(void) {
    int n, top = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%lld", &h[i]);
    long long best = 0;
    for (int i = 1; i <= n + 1; i++) {
        while (top > 0 && h[stack[top]] >= h[i]) {
            long long height = h[stack[top--]];
            long long area = height * (i - stack[top] - 1);
            if (area > best) best = area;
        }
        stack[++top] = i;
    }
    printf("%lld\n", best);
}
