#include <stdio.h>

int main(void) {
    int n, value, best = -1000000000;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n && scanf("%d", &value) == 1; i++) {
        if (value > best) best = value;
    }
    printf("%d\n", best);
    return 0;
}
