#include <stdlib.h>

#include "pairs.h"

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

long long cheap_pairs(int n, long long budget, int *price) {
    qsort(price, n, sizeof *price, ascending);
    long long count = 0;
    for (int low = 0, high = n - 1; low < high;) {
        if (price[low] + price[high] > budget) high--;
        else count += high - low++;
    }
    return count;
}
