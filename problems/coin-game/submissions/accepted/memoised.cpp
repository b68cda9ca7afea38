// Searches the game, remembering only the positions that it reaches.
#include <cstdio>
#include <map>
#include <utility>

std::map<std::pair<int, int>, bool> memo;

bool wins(int x, int y) {
    if (x < 1 || y < 4) return false;
    auto known = memo.find({x, y});
    if (known != memo.end()) return known->second;
    bool result = !wins(x - 1, y - 4);
    memo[{x, y}] = result;
    return result;
}

int main() {
    int x, y;
    scanf("%d %d", &x, &y);
    puts(wins(x, y) ? "Alice" : "Bob");
    return 0;
}
