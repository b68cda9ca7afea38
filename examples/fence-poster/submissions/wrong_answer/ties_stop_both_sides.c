// Missed case: a plank of equal height stops the poster on both sides.
#include <stdio.h>

static long long h[100002];
static int left[100002], right[100002];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%lld", &h[i]);
    for (int i = 1; i <= n; i++) {
        left[i] = i - 1;
        while (left[i] >= 1 && h[left[i]] > h[i]) left[i] = left[left[i]];
    }
    long long best = 0;
    for (int i = n; i >= 1; i--) {
        right[i] = i + 1;
        while (right[i] <= n && h[right[i]] > h[i]) right[i] = right[right[i]];
        long long area = h[i] * (right[i] - left[i] - 1);
        if (area > best) best = area;
    }
    printf("%lld\n", best);
}
