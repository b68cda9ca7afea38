// testlib_generator KIND N: the inputs of bench/problems, as a setter would write them with testlib.
#include "testlib.h"

using Edges = std::vector<std::pair<int, int>>;

static void printShuffled(Edges edges, int vertices) {
    std::vector<int> label = rnd.perm(vertices, 1);
    shuffle(edges.begin(), edges.end());
    for (auto [u, v] : edges) {
        if (rnd.next(2)) std::swap(u, v);
        println(label[u], label[v]);
    }
}

int main(int argc, char *argv[]) {
    registerGen(argc, argv, 1);
    std::string kind = opt<std::string>(1);
    int n = opt<int>(2);
    Edges edges;
    if (kind == "integers") {
        std::vector<int> values(n);
        for (int &value : values) value = rnd.next(0, 1000000000);
        println(n);
        println(values);
    } else if (kind == "tree") {
        for (int v = 1; v < n; v++) edges.emplace_back(rnd.next(v), v);
        println(n);
        printShuffled(edges, n);
    } else if (kind == "graph") {
        int vertices = n / 5;
        std::set<std::pair<int, int>> seen;
        for (int v = 1; v < vertices; v++) seen.emplace(rnd.next(v), v);
        while (int(seen.size()) < n) {
            int u = rnd.next(vertices), v = rnd.next(vertices);
            if (u != v) seen.emplace(std::min(u, v), std::max(u, v));
        }
        println(vertices, n);
        printShuffled(Edges(seen.begin(), seen.end()), vertices);
    } else {
        println(n, n);
        for (int query = 0; query < n; query++) {
            int l = rnd.next(1, n);
            if (rnd.next(2)) println(1, l, rnd.next(0, 1000000000));
            else println(2, l, rnd.next(l, n));
        }
    }
}
