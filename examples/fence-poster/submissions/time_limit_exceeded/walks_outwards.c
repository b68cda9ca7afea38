// Quadratic time: walks outwards from every plank, which is fast only on jagged fences.
#include <stdio.h>

static long long h[100002];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%lld", &h[i]);
    long long best = 0;
    for (int i = 1; i <= n; i++) {
        int left = i, right = i;
        while (left > 1 && h[left - 1] >= h[i]) left--;
        while (right < n && h[right + 1] >= h[i]) right++;
        long long area = h[i] * (right - left + 1);
        if (area > best) best = area;
    }
    printf("%lld\n", best);
}
