// testlib_validator KIND < INPUT: the constraints of bench/problems, checked with testlib.
#include "testlib.h"

#include <numeric>

static std::vector<int> parent;

static int root(int v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
}

static void readConnected(int vertices, int edges, bool checkRepeats) {
    parent.resize(vertices + 1);
    std::iota(parent.begin(), parent.end(), 0);
    std::set<std::pair<int, int>> seen;
    int pieces = vertices;
    while (edges--) {
        int u = inf.readInt(1, vertices, "u");
        inf.readSpace();
        int v = inf.readInt(1, vertices, "v");
        inf.readEoln();
        if (checkRepeats) ensure(u != v && seen.emplace(std::min(u, v), std::max(u, v)).second);
        if (root(u) != root(v)) parent[root(u)] = root(v), pieces--;
    }
    ensure(pieces == 1);
}

int main(int, char *argv[]) {
    registerValidation();
    std::string kind = argv[1];
    int n = inf.readInt(1, 50000000, "n"), m = 0;
    if (kind == "graph" || kind == "queries") {
        inf.readSpace();
        m = inf.readInt(1, 1000000, "m");
    }
    inf.readEoln();
    if (kind == "integers") {
        inf.readInts(n, 0, 1000000000, "a");
        inf.readEoln();
    } else if (kind == "tree") {
        readConnected(n, n - 1, false);
    } else if (kind == "graph") {
        readConnected(n, m, true);
    } else {
        while (m--) {
            int type = inf.readInt(1, 2, "type");
            inf.readSpace();
            int l = inf.readInt(1, n, "l");
            inf.readSpace();
            if (type == 1) inf.readInt(0, 1000000000, "x");
            else inf.readInt(l, n, "r");
            inf.readEoln();
        }
    }
    inf.readEof();
}
