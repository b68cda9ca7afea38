#include <algorithm>
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int n, best = -1000000000;
    std::cin >> n;
    for (int i = 0; i < n; i++) {
        int value;
        std::cin >> value;
        best = std::max(best, value);
    }
    std::cout << best << '\n';
}
