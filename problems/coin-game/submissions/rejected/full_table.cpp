// Remembers positions in a table of 100001 x 100001 ints, which is 40 GB.
#include <cstdio>
#include <vector>

const std::size_t SIDE = 100001;
std::vector<int> memo;

bool wins(int x, int y) {
    if (x < 1 || y < 4) return false;
    int &known = memo[x * SIDE + y];
    if (known < 0) known = !wins(x - 1, y - 4);
    return known;
}

int main() {
    int x, y;
    scanf("%d %d", &x, &y);
    memo.assign(SIDE * SIDE, -1);
    puts(wins(x, y) ? "Alice" : "Bob");
    return 0;
}
