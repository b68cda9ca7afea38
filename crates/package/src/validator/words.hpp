// ---- Lists.

inline std::string spelled(Number a) { return std::string(reinterpret_cast<const char*>(&a.value), sizeof a.value); }

// The first position of each value of a list.
struct Positions {
    Total known;
    std::map<std::string, size_t> first{};
    size_t place = 0;

    template <class Fill>
    Number find(const std::string& key, Fill fill) {
        known.get(0, [&](Total&) { first.clear(), place = 0, fill(); });
        const auto found = first.find(key);
        return found == first.end() ? 0 : found->second;
    }
    void add(const std::string& key) {
        if (applies(true)) first.emplace(key, place);
    }
};

// A segment tree, for the totals of slices.
struct Slices {
    Total known;
    Number empty;
    Number (*join)(Number, Number);
    std::vector<Number> tree{};

    template <class Fill>
    Number get(Number from, Number to, Fill fill) {
        known.get(0, [&](Total&) {
            tree.clear();
            fill();
            const size_t length = tree.size();
            tree.insert(tree.begin(), length, empty);
            for (size_t node = length; node-- > 1;) tree[node] = join(tree[2 * node], tree[2 * node + 1]);
        });
        const size_t length = tree.size() / 2;
        const auto leaf = [&](Number position) { return length + size_t(lesser(greater(position, 0), length).value); };
        Number total = empty;
        for (size_t left = leaf(from - 1), right = leaf(to); left < right; left /= 2, right /= 2) {
            if (left % 2) total = join(total, tree[left++]);
            if (right % 2) total = join(total, tree[--right]);
        }
        return total;
    }
    void set(Number term) {
        if (applies(true)) tree.back() = term;
    }
};

// ---- Pairs of positions. Only those with equal keys can conflict.

struct Keyed {
    std::vector<Number> key;
    Number first, second;
    bool operator<(const Keyed& b) const { return std::tie(key, first, second) < std::tie(b.key, b.first, b.second); }
};

// Whether no two intervals, from first to second, meet.
inline bool are_apart(std::vector<Keyed> items) {
    std::sort(items.begin(), items.end());
    std::vector<Number> starts, farthest;
    for (size_t at = 0; at < items.size(); ++at) {
        if (at > 0 && items[at].key != items[at - 1].key) starts.clear(), farthest.clear();
        const size_t begun = std::upper_bound(starts.begin(), starts.end(), items[at].second) - starts.begin();
        if (begun > 0 && farthest[begun - 1] >= items[at].first) return false;
        starts.push_back(items[at].first);
        farthest.push_back(farthest.empty() ? items[at].second : greater(farthest.back(), items[at].second));
    }
    return true;
}

// Whether no interval of the one list meets one of the other.
inline bool are_beside(const std::vector<Keyed>& items, std::vector<Keyed> others) {
    std::sort(others.begin(), others.end());
    for (size_t at = 1; at < others.size(); ++at)
        if (others[at].key == others[at - 1].key) others[at].second = greater(others[at].second, others[at - 1].second);
    for (const Keyed& item : items) {
        const auto has_begun = [&](const Keyed& it) { return std::tie(it.key, it.first) <= std::tie(item.key, item.second); };
        const auto end = std::partition_point(others.begin(), others.end(), has_begun);
        if (end != others.begin() && end[-1].key == item.key && end[-1].second >= item.first) return false;
    }
    return true;
}

// Whether no two vectors are parallel.
inline bool are_skew(const std::vector<Keyed>& items) {
    std::vector<std::pair<Wide, Wide>> slopes;
    for (const Keyed& item : items) {
        const Wide unit = common_divisor(item.first, item.second).value, x = item.first.value, y = item.second.value;
        if (unit == 0) return items.size() == 1;
        slopes.push_back(std::max(std::make_pair(x / unit, y / unit), std::make_pair(-x / unit, -y / unit)));
    }
    return are_distinct(std::move(slopes));
}

// ---- Graphs.

// Both ends of an edge count for incidence 0, its target for 1 and its source for 2.
inline bool has_degrees(const Graph& graph, int incidence, Number least, Number most) {
    std::map<uint64_t, size_t> degrees;
    for (Graph::Edge edge : graph.edges) {
        if (incidence != 1) ++degrees[edge.first];
        if (incidence != 2) ++degrees[edge.second];
    }
    for (auto vertex : degrees)
        if (!between(vertex.second, least, most)) return false;
    return graph.last - graph.first < degrees.size() || between(0, least, most);
}

inline std::set<uint64_t> reached(const Graph& graph, uint64_t start, bool forward, bool backward) {
    std::vector<Graph::Edge> edges;
    for (Graph::Edge edge : graph.edges) {
        if (forward) edges.push_back(edge);
        if (backward) edges.emplace_back(edge.second, edge.first);
    }
    std::sort(edges.begin(), edges.end());
    std::set<uint64_t> seen{start};
    for (std::vector<uint64_t> stack{start}; !stack.empty();) {
        const uint64_t vertex = stack.back();
        stack.pop_back();
        auto edge = std::lower_bound(edges.begin(), edges.end(), Graph::Edge(vertex, 0));
        for (; edge != edges.end() && edge->first == vertex; ++edge)
            if (seen.insert(edge->second).second) stack.push_back(edge->second);
    }
    return seen;
}

inline bool has_path(const Graph& graph, Number from, Number to, bool is_directed) {
    return reached(graph, uint64_t((from - graph.first).value), true, !is_directed).count(uint64_t((to - graph.first).value));
}

inline bool is_strongly_connected(const Graph& graph) {
    const Number count = graph.last - graph.first + 1;
    return count <= reached(graph, 0, true, false).size() && count <= reached(graph, 0, false, true).size();
}

// Whether an edge closes a cycle, or with `only_odd` one of odd length.
inline bool has_cycle(const Graph& graph, bool only_odd) {
    using Copy = std::pair<uint64_t, bool>;
    std::map<Copy, Copy> link;
    const auto root = [&](Copy vertex) {
        Copy top = vertex;
        while (link.count(top)) top = link[top];
        while (vertex != top) vertex = std::exchange(link[vertex], top);
        return top;
    };
    for (Graph::Edge edge : graph.edges) {
        if (root({edge.first, false}) == root({edge.second, false})) return true;
        for (bool side : {false, only_odd}) {
            const Copy from = root({edge.first, side}), to = root({edge.second, side != only_odd});
            if (from != to) link[from] = to;
        }
    }
    return false;
}

// ---- The plane.

using Point = std::pair<int64_t, int64_t>;
using Points = std::vector<Point>;

// 1 if the way from a by b to c turns left, and -1 if right.
inline int turn(Point a, Point b, Point c) {
    const Wide cross = (Wide(b.first) - a.first) * (Wide(c.second) - a.second) - (Wide(b.second) - a.second) * (Wide(c.first) - a.first);
    return (cross > 0) - (cross < 0);
}

inline int direction(const Points& points) {
    const size_t count = points.size(), at = std::min_element(points.begin(), points.end()) - points.begin();
    return count < 3 ? 0 : turn(points[(at + count - 1) % count], points[at], points[(at + 1) % count]);
}

inline bool is_convex(const Points& points) {
    const int way = direction(points);
    size_t reversals = 0;
    for (size_t at = 0, count = points.size(); at < count; ++at) {
        const Point a = points[at], b = points[(at + 1) % count], c = points[(at + 2) % count];
        if (turn(a, b, c) != way) return false;
        reversals += (a < b) != (b < c);
    }
    return way != 0 && reversals <= 2;
}

inline bool has_three_collinear(const Points& points) {
    if (is_convex(points)) return false;
    for (size_t last = 2; last < points.size(); ++last) {
        Points rays;
        for (size_t at = 0; at < last; ++at) {
            const int64_t x = points[at].first - points[last].first, y = points[at].second - points[last].second;
            if (x == 0 && y == 0) return true;
            rays.push_back(std::max(Point(x, y), Point(-x, -y)));
        }
        std::sort(rays.begin(), rays.end(), [](Point a, Point b) { return turn({0, 0}, a, b) > 0; });
        for (size_t at = 1; at < last; ++at)
            if (turn({0, 0}, rays[at - 1], rays[at]) == 0) return true;
    }
    return false;
}

// Shamos and Hoey's sweep: two sides that meet are neighbours at some time before.
inline bool is_simple_polygon(const Points& points) {
    const size_t count = points.size();
    if (count < 3 || !are_distinct(points)) return false;
    const auto from = [&](size_t side) { return std::min(points[side], points[(side + 1) % count]); };
    const auto to = [&](size_t side) { return std::max(points[side], points[(side + 1) % count]); };
    const auto above = [&](size_t a, size_t b) {
        const int start = turn(from(a), to(a), from(b));
        return start ? start : turn(from(a), to(a), to(b));
    };
    const auto is_below = [&](size_t a, size_t b) { return from(a) <= from(b) ? above(a, b) > 0 : above(b, a) < 0; };
    const auto straddles = [&](size_t a, size_t b) { return turn(from(a), to(a), from(b)) * turn(from(a), to(a), to(b)) <= 0; };
    const auto clash = [&](size_t a, size_t b) {
        return (a + 1) % count != b && (b + 1) % count != a && std::max(from(a), from(b)) <= std::min(to(a), to(b)) &&
               straddles(a, b) && straddles(b, a);
    };
    std::vector<std::tuple<Point, bool, size_t>> events;
    for (size_t side = 0; side < count; ++side) events.emplace_back(from(side), true, side), events.emplace_back(to(side), false, side);
    std::sort(events.begin(), events.end());
    std::set<size_t, decltype(is_below)> swept(is_below);
    for (const auto& event : events) {
        const size_t side = std::get<2>(event);
        const auto placed = swept.insert(side);
        const bool has_below = placed.first != swept.begin(), has_above = std::next(placed.first) != swept.end();
        const size_t below = has_below ? *std::prev(placed.first) : 0, over = has_above ? *std::next(placed.first) : 0;
        if (std::get<1>(event)) {
            if (!placed.second || (has_below && clash(below, side)) || (has_above && clash(side, over))) return false;
        } else {
            if (has_below && has_above && clash(below, over)) return false;
            swept.erase(placed.first);
        }
    }
    return true;
}

// ---- Strings and grids.

// Follows a table of states by state and class of character. State 1 is the start.
inline bool matches(const std::string& text, const uint8_t* classes, size_t class_count, const uint16_t* next, const bool* accepts) {
    size_t state = 1;
    for (char letter : text) state = next[state * class_count + classes[letter & 127]];
    return accepts[state];
}

inline bool brackets_match(const std::string& text) {
    const std::string brackets = "()[]{}<>";
    std::vector<size_t> open;
    for (char letter : text) {
        const size_t kind = brackets.find(letter);
        if (kind == std::string::npos) continue;
        if (kind % 2 == 0) open.push_back(kind);
        else if (open.empty() || open.back() + 1 != kind) return false;
        else open.pop_back();
    }
    return open.empty();
}

// Wipes out the open cells that the first marked one reaches, and looks for a marked one that is left.
inline bool are_joined(std::vector<std::string> rows, const std::string& open, const std::string& marked) {
    bool is_first = true;
    for (size_t start = 0; start < rows.size(); ++start)
        for (size_t at; (at = rows[start].find_first_of(marked)) != std::string::npos;) {
            if (!std::exchange(is_first, false)) return false;
            for (std::vector<std::pair<size_t, size_t>> stack{{start, at}}; !stack.empty();) {
                const size_t row = stack.back().first, column = stack.back().second;
                stack.pop_back();
                if (row >= rows.size() || column >= rows[row].size() || open.find(rows[row][column]) == std::string::npos) continue;
                rows[row][column] = '\n';
                stack.insert(stack.end(), {{row - 1, column}, {row + 1, column}, {row, column - 1}, {row, column + 1}});
            }
        }
    return true;
}

// ---- Integers of any length.

inline std::string repeated(std::initializer_list<std::pair<size_t, char>> runs) {
    std::string text;
    for (auto run : runs) text.append(run.first, run.second);
    return text;
}

inline std::string decimal(Number a) {
    if (a < 0) return '-' + decimal(-a);
    return (a < 10 ? "" : decimal(a / 10)) + char('0' + a.value % 10);
}

// Negative if a is less than b, and positive if it is greater.
inline int order(const std::string& a, const std::string& b) {
    const int sign = a[0] == '-' ? -1 : 1;
    if ((a[0] == '-') != (b[0] == '-')) return sign;
    return sign * (a.size() != b.size() ? (a.size() < b.size() ? -1 : 1) : (a > b) - (a < b));
}

// ---- What `let` declares: a number, or a set with its size. A change that reads a missing value is not made.

struct Held {
    using Member = std::initializer_list<std::string>;
    Number number = 0;
    std::map<std::vector<std::string>, size_t> counts{};

    Number count(Member member) const {
        const auto found = counts.find(member);
        return found == counts.end() ? 0 : found->second;
    }
    void become(Number next) {
        if (applies(true)) number = next;
    }
    void insert(Member member, bool may_repeat) {
        if (applies(may_repeat || count(member) == 0)) ++counts[member], ++number.value;
    }
    void remove(Member member) {
        if (applies(count(member) > 0)) --counts[member], --number.value;
    }
};
