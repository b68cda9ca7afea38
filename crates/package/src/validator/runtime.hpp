#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

// ---- Arithmetic: exact up to 2^126, where it sticks. Division rounds down.

using Wide = __int128;
constexpr Wide ENDLESS = Wide(1) << 126;

// Set when an expression reads a value that is not there, such as a[i + 1] at the last i.
// A constraint does not apply in such a place.
static bool missing = false;

inline bool applies(bool guard) { return !std::exchange(missing, false) && guard; }

struct Number {
    Wide value;
    constexpr Number(Wide value) : value(value) {}
    bool is_finite() const { return -ENDLESS < value && value < ENDLESS; }
};

constexpr Number operator""_wide(const char* digits) {
    Wide value = 0;
    while (*digits) value = value * 10 + (*digits++ - '0');
    return value;
}

inline Number nothing() { missing = true; return 0; }
inline Number clamped(Wide value) { return std::max(-ENDLESS, std::min(value, ENDLESS)); }

inline bool operator<(Number a, Number b) { return a.value < b.value; }
inline bool operator>(Number a, Number b) { return a.value > b.value; }
inline bool operator<=(Number a, Number b) { return a.value <= b.value; }
inline bool operator>=(Number a, Number b) { return a.value >= b.value; }
inline bool operator==(Number a, Number b) { return a.value == b.value; }
inline bool operator!=(Number a, Number b) { return a.value != b.value; }

inline Number operator-(Number a) { return -a.value; }
inline Number operator^(Number a, Number b) { return a.value ^ b.value; }
inline Number operator+(Number a, Number b) {
    return !a.is_finite() ? a : !b.is_finite() ? b : clamped(a.value + b.value);
}
inline Number operator-(Number a, Number b) { return a + -b; }
inline Number operator*(Number a, Number b) {
    Wide product;
    if (!__builtin_mul_overflow(a.value, b.value, &product)) return clamped(product);
    return (a < 0) == (b < 0) ? ENDLESS : -ENDLESS;
}
inline Number operator%(Number a, Number b) {
    if (b == 0) return nothing();
    Wide rest = a.value % b.value;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b.value : rest;
}
inline Number operator/(Number a, Number b) {
    if (b == 0) return nothing();
    if (!a.is_finite()) return b < 0 ? -a : a;
    return a.value / b.value - (a.value % b.value != 0 && (a < 0) != (b < 0));
}

inline Number absolute(Number a) { return a < 0 ? -a : a; }
inline Number lesser(Number a, Number b) { return a < b ? a : b; }
inline Number greater(Number a, Number b) { return a < b ? b : a; }
inline Number common_divisor(Number a, Number b) { return b == 0 ? absolute(a) : common_divisor(b, a.value % b.value); }
inline Number power(Number base, Number exponent) {
    if (exponent < 0) return nothing();
    // Past 128 only the exponent's parity matters.
    Number result = 1;
    for (Wide left = std::min(exponent.value, 128 + exponent.value % 2); left > 0; left /= 2) {
        if (left % 2) result = result * base;
        base = base * base;
    }
    return result;
}

inline bool between(Number a, Number least, Number greatest) { return least <= a && a <= greatest; }
inline bool among(Number a, std::initializer_list<Number> sorted) {
    return std::binary_search(sorted.begin(), sorted.end(), a);
}

// Miller-Rabin, with bases that decide every 64-bit number.
inline bool is_prime(Number number) {
    if (!between(number, 2, UINT64_MAX)) return false;
    const uint64_t n = uint64_t(number.value);
    const auto times = [n](uint64_t a, uint64_t b) { return uint64_t((unsigned __int128)a * b % n); };
    const int twos = __builtin_ctzll(n - 1);
    for (uint64_t base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        uint64_t x = 1;
        for (uint64_t odd = (n - 1) >> twos; odd > 0; odd /= 2, base = times(base, base))
            if (odd % 2) x = times(x, base);
        bool passes = x == 1;
        for (int round = 0; round < twos && !passes; ++round, x = times(x, x)) passes = x == n - 1;
        if (!passes) return false;
    }
    return true;
}

// ---- The input in memory: one column of values for each variable.

struct Invalid {
    std::string why;
};

// An array, the characters of a string, or a repeated block. Its repetitions within one
// repetition of its parent are a run.
struct Series {
    const Series* parent;
    std::vector<size_t> starts{0};
    size_t at = 0;

    explicit Series(const Series* parent) : parent(parent) {
        if (!parent) starts.push_back(1);
    }
    bool is_open() const { return parent->at + 1 < starts.size(); }
    size_t first() const { return is_open() ? starts[parent->at] : 0; }
    size_t end() const { return is_open() ? starts[parent->at + 1] : 0; }
    Number position() const { return Wide(at) - Wide(first()) + 1; }
    // Runs that stood on no line are empty.
    void pad(size_t runs) { starts.resize(runs + 1, size_t(starts.back())); }
    void finish() { pad(parent->starts.back()); }
    std::string where() const {
        return parent ? parent->where() + "[" + std::to_string(at - first() + 1) + "]" : "";
    }
};

// Steps through the current run of a series, and then puts it back where it was.
struct Walk {
    Series& series;
    const size_t before, end;
    explicit Walk(Series& series) : series(series), before(series.at), end(series.end()) {
        series.at = series.first();
    }
    ~Walk() { series.at = before; }
};
#define EACH(name) for (Walk walk(name); name.at < walk.end; ++name.at)

template <class Stored>
struct Column {
    Series& series;
    const char* name;
    std::vector<Stored> values{};

    operator Number() const { return series.at < values.size() ? Number(stored()) : nothing(); }
    Number at(Number position) const {
        if (!between(position, 1, series.end() - series.first())) return nothing();
        const size_t place = series.first() + size_t(position.value) - 1;
        return place < values.size() ? Number(values[place]) : nothing();
    }
    Number cell(Number row, Number column) const {
        const Series& rows = *series.parent;
        if (!between(row, 1, rows.end() - rows.first())) return nothing();
        const size_t run = rows.first() + size_t(row.value) - 1;
        if (!between(column, 1, series.starts[run + 1] - series.starts[run])) return nothing();
        return values[series.starts[run] + size_t(column.value) - 1];
    }
    Stored stored() const { return values[series.at]; }
    std::string text() const { return {values.begin() + series.first(), values.begin() + series.end()}; }
    // A variable is 0 on the lines that do not have it.
    void store(Stored value) {
        if (values.size() < series.at) values.resize(series.at);
        values.push_back(value);
    }
    void finish() { values.resize(series.starts.back()); }
};

// A sum, maximum or the like, worked out once for each repetition of its scope.
struct Total {
    const Series& scope;
    size_t known_at = SIZE_MAX;
    Number value = 0;
    std::map<Wide, size_t> different{};

    template <class Fold>
    Number get(Number empty, Fold fold) {
        if (known_at != scope.at) {
            const bool was_missing = std::exchange(missing, false);
            value = empty;
            different.clear();
            fold(*this);
            known_at = scope.at;
            missing = was_missing;
        }
        return value;
    }
    void become(Number next) {
        if (applies(true)) value = next;
    }
    void include(Number term) {
        if (applies(true) && different[term.value]++ == 0) value = different.size();
    }
    void tally(Number term) {
        if (applies(true)) value = greater(value, ++different[term.value]);
    }
};

[[noreturn]] inline void broken(const Series& series, const char* constraint) {
    const std::string where = series.where();
    throw Invalid{std::string("broken constraint ") + constraint + (where.empty() ? "" : " at ") + where};
}

inline void require(const Series& series, bool holds, const char* constraint) {
    if (applies(!holds)) broken(series, constraint);
}

// ---- Structure.

template <class Key>
bool are_distinct(std::vector<Key> keys) {
    std::sort(keys.begin(), keys.end());
    return std::adjacent_find(keys.begin(), keys.end()) == keys.end();
}

struct Graph {
    using Edge = std::pair<uint64_t, uint64_t>;
    Number first, last;
    std::vector<Edge> edges{};

    void add(Number from, Number to) { edges.emplace_back((from - first).value, (to - first).value); }

    bool is_simple() const {
        std::vector<Edge> ends;
        for (Edge edge : edges) {
            if (edge.first == edge.second) return false;
            ends.push_back(std::minmax(edge.first, edge.second));
        }
        return are_distinct(std::move(ends));
    }

    bool is_connected() const {
        if (!between(last - first, 0, edges.size())) return false;
        size_t pieces = size_t((last - first).value) + 1;
        std::vector<size_t> link(pieces);
        std::iota(link.begin(), link.end(), 0);
        const auto root = [&](size_t vertex) {
            while (link[vertex] != vertex) vertex = link[vertex] = link[link[vertex]];
            return vertex;
        };
        for (Edge edge : edges) {
            if (std::max(edge.first, edge.second) >= link.size()) return false;
            const size_t from = root(edge.first), to = root(edge.second);
            link[from] = to;
            pieces -= from != to;
        }
        return pieces == 1;
    }

    bool is_tree() const { return last - first == edges.size() && is_connected(); }

    // Takes away the edges of vertices that nothing enters. A vertex goes by its first edge.
    bool is_acyclic() {
        std::sort(edges.begin(), edges.end());
        const size_t count = edges.size();
        std::vector<size_t> target(count), entering(count + 1), ready;
        for (size_t edge = 0; edge < count; ++edge) {
            const auto found = std::lower_bound(edges.begin(), edges.end(), Edge(edges[edge].second, 0));
            const bool leads_on = found != edges.end() && found->first == edges[edge].second;
            ++entering[target[edge] = leads_on ? size_t(found - edges.begin()) : count];
        }
        for (size_t edge = 0; edge < count; ++edge)
            if (!entering[edge] && (edge == 0 || edges[edge - 1].first != edges[edge].first)) ready.push_back(edge);
        size_t taken = 0;
        for (size_t next = 0; next < ready.size(); ++next)
            for (size_t edge = ready[next]; edge < count && edges[edge].first == edges[ready[next]].first; ++edge) {
                ++taken;
                if (--entering[target[edge]] == 0 && target[edge] < count) ready.push_back(target[edge]);
            }
        return taken == count;
    }
};

// ---- Reading: one space between values, LF after every line, one spelling for each number.

struct Reader {
    using Words = std::initializer_list<const char*>;
    const std::string& text;
    const char *next, *line;
    Series whole{nullptr};
    // The second position of a constraint about all pairs.
    Number other = 0;

    explicit Reader(const std::string& text) : text(text), next(text.c_str()), line(next) {}

    [[noreturn]] void expected(const std::string& what) const {
        throw Invalid{"line " + std::to_string(std::count(text.c_str(), next, '\n') + 1) + ", column " +
                      std::to_string(next - line + 1) + ": expected " + what};
    }

    // The first thing on a series decides the length of its run.
    void open(Series& series, Number length) {
        const size_t most_values = 200000000;
        if (!applies(between(length, 0, most_values - series.starts.back())) && !series.is_open())
            expected("an earlier value to give a possible length");
        if (series.is_open()) return;
        series.pad(series.parent->at);
        series.starts.push_back(series.starts.back() + size_t(length.value));
    }

    // One more repetition of a run whose length is not given. Each must take some of the text.
    void grow(Series& series, const char*& start) {
        if (std::exchange(start, next) == next) expected("the end of the input");
        series.at = series.starts.back()++;
    }
    bool is_at_end() const { return next == text.c_str() + text.size(); }
    bool is_at_line(const std::string& wanted) const {
        return text.compare(size_t(next - text.c_str()), wanted.size() + 1, wanted + '\n') == 0;
    }

    void space() {
        if (next == line) return;
        if (*next != ' ') expected("a space");
        ++next;
    }
    void end_of_line() {
        if (*next != '\n') expected("the end of the line");
        line = ++next;
    }
    void end_of_input() const {
        if (!is_at_end()) expected("the end of the input");
    }

    std::string word(bool is_line = false) const {
        const char* end = next;
        while (*end >= (is_line ? ' ' : '!') && *end <= '~') ++end;
        return {next, end};
    }
    void literal(const std::string& wanted) {
        space();
        if (word() != wanted) expected('"' + wanted + '"');
        next += wanted.size();
    }
    // The word of this line that follows so many others. It is not consumed.
    std::string word_ahead(int skipped) {
        const char* const start = next;
        for (; skipped > 0 && *(next += word().size()) == ' '; --skipped) ++next;
        const std::string found = word();
        next = start;
        return found;
    }
    void read_word(Column<int64_t>& column, Words words, bool is_line = false) {
        space();
        const auto found = std::find(words.begin(), words.end(), word(is_line));
        if (found == words.end()) expected(std::string("a known word for ") + column.name);
        column.store(found - words.begin());
        next += word(is_line).size();
    }
    void read_string(Column<char>& characters, Column<int64_t>& length, bool may_be_empty, bool is_line = false) {
        space();
        const size_t size = word(is_line).size();
        if (size == 0 && !may_be_empty) expected(std::string("a string for ") + characters.name);
        length.store(int64_t(size));
        open(characters.series, size);
        characters.values.resize(characters.series.first());
        characters.values.insert(characters.values.end(), next, next + size);
        next += size;
    }

    // A decimal is stored times 10^places.
    template <class Stored>
    void read_number(Column<Stored>& column, int places = 0) {
        space();
        const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
        const bool is_negative = *next == '-';
        const char *const digits = next + is_negative, *end = digits;
        Wide size = 0;
        while (is_digit(*end) && end - digits < 20) size = size * 10 + (*end++ - '0');
        const bool is_plain = end > digits && (*digits != '0' || end == digits + 1);
        const bool has_fraction = places > 0 && *end == '.' && is_digit(end[1]);
        for (end += has_fraction; places > 0; --places)
            size = size * 10 + (has_fraction && is_digit(*end) ? *end++ - '0' : 0);
        const Wide value = is_negative ? -size : size;
        if (!is_plain || is_digit(*end) || (is_negative && size == 0) || Stored(value) != value)
            expected(std::string("a plainly written number for ") + column.name);
        column.store(Stored(value));
        next = end;
    }
};

template <class Input>
int validate(int argc, char** argv, int valid, int invalid) {
    std::string text, group;
    for (int place = 1; place + 1 < argc; ++place)
        if (argv[place] == std::string("--group")) group = argv[place + 1];
    static char block[1 << 16];
    while (size_t size = std::fread(block, 1, sizeof block, stdin)) text.append(block, size);
    try {
        Input(text).validate(group);
        return valid;
    } catch (const Invalid& fault) {
        std::fprintf(stderr, "%s\n", fault.why.c_str());
        return invalid;
    }
}
