use super::*;

/// Each mutant's changed line.
fn changed_lines(source: &str, dialect: Dialect) -> Vec<String> {
    let mutants = mutants_of(source, dialect);
    mutants.iter().map(|it| it.edit(source).after).collect()
}

#[track_caller]
fn assert_makes(source: &str, dialect: Dialect, wanted: &[&str]) {
    let lines = changed_lines(source, dialect);
    for line in wanted {
        assert!(lines.iter().any(|it| it == line), "{line} in {lines:#?}");
    }
}

const CPP: &str = "#define N 200005
long long a[N];
long long f(int n) {
    if (n == 1 || n < 0) return 0;
    long long best = 1e18;
    while (a[n] > best) n--;
    best = std::min(best, a[n] * n % 7);
    return best;
}
int main() {
    assert(f(3) < 5);
    return 0;
}
";

#[test]
fn cpp_gets_the_mistakes_of_the_field() {
    let wanted = [
        "#define N 20000",
        "int a[N];",
        "if (false) return 0;",
        "if (n < 0) return 0;",
        "if (n == 1 || n <= 0) return 0;",
        "long long best = 1e9;",
        "if (a[n] > best) n--;",
        "best = std::max(best, a[n] * n % 7);",
        "best = std::min(best, (int) (a[n] * n) % 7);",
        "best = std::min(best, a[n] * n);",
        "{}",
    ];
    assert_makes(CPP, Dialect::Cpp, &wanted);
}

#[test]
fn assertions_and_the_exit_status_are_left_alone() {
    let mutants = mutants_of(CPP, Dialect::Cpp);
    assert!(mutants.iter().all(|it| it.edit(CPP).line < 10));
}

#[test]
fn rust_is_mutated_inside_macros_and_narrowed_everywhere() {
    let source = "fn f(n: usize, x: i64) -> i64 {
        let seen = vec![0; n + 1];
        for i in 0..=n { println!(\"{}\", x.min(3)); }
        x as i64
    }";
    let wanted = [
        "let seen = vec![0; n + 0];",
        "for i in 0..=n - 1 { println!(\"{}\", x.min(3)); }",
        "for i in 0..=n { println!(\"{}\", x.max(3)); }",
        "fn f(n: usize, x: i32) -> i32 {",
    ];
    assert_makes(source, Dialect::Rust, &wanted);
    let mutants = mutants_of(source, Dialect::Rust);
    let fixed: Vec<_> = mutants.iter().filter(|it| !it.is_switchable()).collect();
    assert_eq!(fixed.len(), 1);
    assert_eq!(fixed[0].edit(source).more_lines, 1);
}

#[test]
fn python_and_java_lose_resets_and_precision() {
    let source = "total = 0\nfor i in range(n):\n    total = 5\n    total += i // 2\n";
    let wanted = ["for i in range(1, n):", "pass", "total += int(i / 2)"];
    assert_makes(source, Dialect::Python, &wanted);
    let source = "class A { long f(long t, int x) {\nt += x;\nreturn Long.MAX_VALUE;\n} }";
    let wanted = ["t = (int) (t + x);", "t = x;", "return 2147483647;"];
    assert_makes(source, Dialect::Java, &wanted);
}

#[test]
fn a_sample_holds_every_kind_of_mistake() {
    let mutants = mutants_of(CPP, Dialect::Cpp);
    let kinds = |some: &[Mutant]| some.iter().map(|it| it.mistake).collect::<HashSet<_>>();
    let all = kinds(&mutants);
    assert_eq!(kinds(&mutants[..all.len()]), all);
}

#[test]
fn an_error_is_blamed_on_the_mutant_of_its_line() {
    let mutants = mutants_of(CPP, Dialect::Cpp);
    let all: Vec<_> = (0..mutants.len()).collect();
    let combined = Combined::new(CPP, Dialect::Cpp, &mutants, &all);
    let line = combined.text.lines().position(|it| it.contains("std::max"));
    let message = format!("a.cpp:{}:3: error: no match", line.unwrap() + 1);
    let blamed = combined.blamed_by(&message).into_iter();
    let blamed: Vec<_> = blamed.map(|it| mutants[it].mistake).collect();
    assert_eq!(blamed, [Mistake::MinMax]);
}

#[test]
fn any_prefix_of_a_source_can_be_mutated_in_any_language() {
    use Dialect::*;
    let source = CPP.replace("best", "bést");
    for (end, _) in source.char_indices().step_by(3) {
        for dialect in [C, Cpp, Rust, Java, Python] {
            let source = &source[..end];
            let mutants = mutants_of(source, dialect);
            let all: Vec<_> = (0..mutants.len()).collect();
            assert!(Combined::new(source, dialect, &mutants, &all).text.len() > end);
            assert!(mutants.iter().all(|it| it.apply(source) != source));
        }
    }
}

#[test]
fn slow_mutants_drop_what_only_saves_time() {
    let slow = |source: &str, dialect| {
        let mut mutants = mutants_of(source, dialect);
        mutants.retain(|it| it.mistake.is_slow());
        mutants.sort_by_key(|it| it.mistake);
        Vec::from_iter(mutants.iter().map(|it| it.edit(source).after))
    };
    let cpp = "map<int, int> d;
        int find(int x) { return p[x] == x ? x : p[x] = find(p[x]); }
        int ways(int n) {
            if (memo[n]) return memo[n];
            return memo[n] = ways(n - 1) + ways(n - 2);
        }
        void run() {
            priority_queue<pair<int, int>, vector<pair<int, int>>, greater<>> q;
            while (!q.empty()) {
                auto [far, u] = q.top(); q.pop();
                if (far > d[u]) continue;
            }
        }";
    let wanted = [
        "if (false) continue;",
        "int find(int x) { return p[x] == x ? x : find(p[x]); }",
        "if (false) return memo[n];",
        "unordered_map<int, int> d;",
        "queue<pair<int, int>> q;",
    ];
    assert_eq!(slow(cpp, Dialect::Cpp), wanted);
    let python = "@cache\ndef f(q):\n    return heapq.heappop(q)\n";
    let wanted = ["@(lambda it: it)", "return (lambda it: it.pop(0))(q)"];
    assert_eq!(slow(python, Dialect::Python), wanted);
}
