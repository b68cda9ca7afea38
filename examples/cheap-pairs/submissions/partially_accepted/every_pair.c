#include "pairs.h"

long long cheap_pairs(int n, long long budget, int *price) {
    // Volatile, or a compiler could count many pairs at once.
    volatile long long count = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) count += i != j && price[i] + price[j] <= budget;
    }
    return count / 2;
}
