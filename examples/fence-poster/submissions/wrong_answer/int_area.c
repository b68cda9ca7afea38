// Overflow: the area is computed in 32 bits.
#include <stdio.h>

static int h[100002];
static int stack[100002];

int main(void) {
    int n, top = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", &h[i]);
    int best = 0;
    for (int i = 1; i <= n + 1; i++) {
        while (top > 0 && h[stack[top]] >= h[i]) {
            int height = h[stack[top--]];
            int area = height * (i - stack[top] - 1);
            if (area > best) best = area;
        }
        stack[++top] = i;
    }
    printf("%d\n", best);
}
