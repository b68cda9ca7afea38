// Pushes each value forward to the sizes that can move to it.
#include <cstdio>
#include <vector>

const int MAX_PILE = 10000;
bool reached[MAX_PILE + 1][128];

int main() {
    int k, n;
    scanf("%d", &k);
    std::vector<int> amounts(k);
    for (int &amount : amounts) scanf("%d", &amount);

    std::vector<int> grundy(MAX_PILE + 1);
    for (int size = 0; size <= MAX_PILE; size++) {
        while (reached[size][grundy[size]]) grundy[size]++;
        for (int amount : amounts)
            if (size + amount <= MAX_PILE) reached[size + amount][grundy[size]] = true;
    }

    int total = 0;
    scanf("%d", &n);
    while (n--) {
        int pile;
        scanf("%d", &pile);
        total ^= grundy[pile];
    }
    puts(total ? "YES" : "NO");
    return 0;
}
