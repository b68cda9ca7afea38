// Off by one: planks still on the stack after the last one are never measured.
#include <stdio.h>

static long long h[100002];
static int stack[100002];

int main(void) {
    int n, top = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%lld", &h[i]);
    long long best = 0;
    for (int i = 1; i <= n; i++) {
        while (top > 0 && h[stack[top]] >= h[i]) {
            long long height = h[stack[top--]];
            long long area = height * (i - stack[top] - 1);
            if (area > best) best = area;
        }
        stack[++top] = i;
    }
    printf("%lld\n", best);
}
