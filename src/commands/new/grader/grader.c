#include <stdio.h>

#include "largest.h"

int main(void) {
    static int values[10000];
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        if (scanf("%d", &values[i]) != 1) return 1;
    }
    printf("%d\n", largest(n, values));
    return 0;
}
