#include "largest.h"

int largest(const std::vector<int> &values) {
    int best = -1000000000;
    for (int value : values) {
        if (value > best) best = value;
    }
    return best;
}
