#include "largest.h"

int largest(int n, const int *values) {
    int best = -1000000000;
    for (int i = 0; i < n; i++) {
        if (values[i] > best) best = values[i];
    }
    return best;
}
