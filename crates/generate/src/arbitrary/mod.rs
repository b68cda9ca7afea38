//! Random specifications across the whole language, for property tests. Each is satisfiable.

mod promises;

use crate::random::{Random, Seed};

/// A layout and its constraints. In both, `@` makes names unique, `N` is a greatest size and `V` a
/// greatest value. Each declares `n@`, which a total over test cases can bound.
const PARTS: &[(&str, &[&str])] = &[
    ("n@ x@", &["1 <= n@ <= N", "|x@| <= V"]),
    ("n@ y@", &["0 <= n@ <= N", "0 <= y@ <= 2^64 - 1"]),
    ("n@\na@[n@]", &["0 <= n@ <= N", "-V <= a@[i] <= V"]),
    (
        "n@ k@\na@[n@]",
        &["1 <= k@ <= n@ <= N", "0 <= a@[i] <= V", "max(a@) >= 1"],
    ),
    (
        "n@\na@[n@]",
        &["1 <= n@ <= N", "0 <= a@[i] <= V", "xor(a@) = 0"],
    ),
    (
        "n@ s@\na@[n@]",
        &["1 <= n@ <= N", "1 <= a@[i] <= V", "sum(a@) = s@"],
    ),
    (
        "n@\na@[n@]",
        &[
            "1 <= n@ <= N",
            "1 <= a@[i] <= V",
            "sum(a@) <= 2 * N",
            "sum(a@) % 2 = 0",
        ],
    ),
    (
        "n@\na@[n@]",
        &[
            "2 <= n@ <= N",
            "0 <= a@[i] <= V",
            "count(a@[i] = 0) = 1",
            "min(a@) = 0",
        ],
    ),
    (
        "n@\na@[n@]",
        &["1 <= n@ <= N", "1 <= a@[i] <= V", "distinct(a@)"],
    ),
    (
        "n@\na@[n@]",
        &["1 <= n@ <= N", "1 <= a@[i] <= V", "a@[i] < a@[i+1]"],
    ),
    (
        "n@\na@[n@]",
        &["1 <= n@ <= N", "1 <= a@[i] <= V", "sorted(a@)", "a@[1] = 1"],
    ),
    (
        "n@\na@[n@]",
        &["1 <= n@ <= N", "1 <= a@[i] <= V", "a@[i] != a@[i+1]"],
    ),
    ("n@\np@[n@]", &["1 <= n@ <= N", "permutation(p@)"]),
    (
        "n@\np@[n@]",
        &[
            "2 <= n@ <= N",
            "0 <= p@[i] < n@",
            "permutation(p@)",
            "p@[i] != i - 1",
        ],
    ),
    ("n@\np@[n@ - 1]", &["1 <= n@ <= N", "1 <= p@[i] <= i"]),
    ("n@\na@[2^n@]", &["0 <= n@ <= 4", "a@[i] in {1, 2, 4}"]),
    (
        "n@\na@[n@]\nb@[n@]",
        &["1 <= n@ <= N", "1 <= a@[i] <= b@[i] <= V"],
    ),
    (
        "n@ p@\nq@[n@]",
        &[
            "1 <= n@ <= N",
            "2 <= p@ <= V",
            "prime(p@)",
            "1 <= q@[i] < p@",
        ],
    ),
    ("n@ m@", &["1 <= n@, m@ <= N", "n@ * m@ <= N", "n@ % 2 = 1"]),
    (
        "n@\nrepeat n@:\n  k@ b@[k@]",
        &[
            "1 <= n@ <= N",
            "0 <= k@ <= 5",
            "sum(k@) <= N",
            "1 <= b@[i] <= V",
        ],
    ),
    (
        "n@\nrepeat n@:\n  a@[i]",
        &["1 <= n@ <= 6", "0 <= a@[i] <= V"],
    ),
    (
        "n@ m@\nrepeat n@:\n  a@[m@]",
        &["1 <= n@, m@ <= 8", "0 <= a@[i] <= V", "sum(sum(a@)) >= 1"],
    ),
    (
        "n@ q@\nrepeat q@:\n  l@ r@",
        &["1 <= n@, q@ <= N", "1 <= l@ <= r@ <= n@"],
    ),
    (
        "n@\nrepeat n@:\n  l@ r@",
        &["1 <= n@ <= N", "1 <= l@ <= r@ <= 3 * N", "r@[i] < l@[i+1]"],
    ),
    (
        "n@\nrepeat n@:\n  x@ y@",
        &["1 <= n@ <= N", "0 <= x@, y@ <= V", "distinct(x@, y@)"],
    ),
    (
        "n@\nrepeat n@ - 1:\n  u@ v@ w@",
        &[
            "1 <= n@ <= N",
            "1 <= u@, v@ <= n@",
            "tree(u@, v@)",
            "1 <= w@ <= V",
        ],
    ),
    (
        "n@ m@\nrepeat m@:\n  u@ v@",
        &[
            "1 <= n@ <= N",
            "0 <= m@ <= N",
            "1 <= u@, v@ <= n@",
            "simple(u@, v@)",
        ],
    ),
    (
        "n@ m@\nrepeat m@:\n  u@ v@",
        &[
            "1 <= n@ <= N",
            "0 <= m@ <= 2 * N",
            "0 <= u@ < v@ < n@",
            "connected(u@, v@)",
            "distinct(u@, v@)",
        ],
    ),
    (
        "n@ m@\nrepeat m@:\n  u@ v@",
        &[
            "2 <= n@ <= N",
            "1 <= m@ <= N",
            "1 <= u@, v@ <= n@",
            "acyclic(u@, v@)",
        ],
    ),
    (
        "n@ m@\nu@[m@]\nv@[m@]",
        &[
            "2 <= n@ <= N",
            "1 <= m@ <= N",
            "1 <= u@, v@ <= n@",
            "u@ != v@",
            "connected(u@, v@)",
        ],
    ),
    (
        "n@\ns@:string",
        &["0 <= n@ <= N", "len(s@) = n@", "s@ in [a-c]"],
    ),
    (
        "n@\ns@:string t@:string",
        &[
            "1 <= n@ <= N",
            "1 <= len(s@), len(t@) <= n@",
            "s@, t@ in [01]",
            "s@ != t@",
        ],
    ),
    (
        "n@\nw@[n@]:string",
        &[
            "1 <= n@ <= N",
            "1 <= len(w@) <= 9",
            "w@ in [ab]",
            "distinct(w@)",
        ],
    ),
    (
        "n@\ns@:string",
        &[
            "1 <= n@ <= N",
            "len(s@) = 2 * n@",
            "s@ in [()]",
            "count(s@[i] = \"(\") = n@",
        ],
    ),
    (
        "n@ m@\nrepeat n@:\n  g@:string",
        &[
            "2 <= n@, m@ <= 8",
            "len(g@) = m@",
            "g@ in [.#S]",
            "sum(count(g@[i] = \"S\")) = 1",
            "g@[1][1] != \"#\"",
            "g@[i][i] != \"#\"",
        ],
    ),
    (
        "n@ x@:real(3)\nr@[n@]:real(1)",
        &["1 <= n@ <= N", "-1.5 <= x@ < V", "0 < r@[i] <= 2.5"],
    ),
    (
        "n@\nrepeat n@:\n  o@:string \"by\" d@",
        &[
            "1 <= n@ <= N",
            "o@ in {\"left\", \"right\"}",
            "1 <= d@ <= V",
            "count(o@ = \"left\") >= 1",
        ],
    ),
    (
        "n@ q@\nrepeat q@:\n  one of:\n    1 l@ r@\n    2 l@ k@ b@[k@]\n    \"say\" s@:string\n    \"end\"",
        &[
            "1 <= n@, q@ <= N",
            "1 <= l@ <= n@",
            "l@ < r@ <= n@",
            "0 <= k@ <= 3",
            "|b@[i]| <= V",
            "1 <= len(s@) <= 4",
            "s@ in [x-z]",
        ],
    ),
];

/// A layout and its constraints, made of one to three parts, at times within test cases.
pub fn arbitrary_spec(seed: u64) -> (String, Vec<String>) {
    compose(seed, PARTS[(seed % PARTS.len() as u64) as usize])
}

/// The same, with a first part that uses what came after generator 1. Seeds below [`PROMISES`] give each.
pub fn arbitrary_promise(seed: u64) -> (String, Vec<String>) {
    let (layout, constraints) = promises::PARTS[(seed % PROMISES) as usize];
    compose(seed, (layout, &constraints.split("; ").collect::<Vec<_>>()))
}

pub const PROMISES: u64 = promises::PARTS.len() as u64;

fn compose(seed: u64, first: (&str, &[&str])) -> (String, Vec<String>) {
    let mut random = Random::new(Seed::for_test(seed, "arbitrary", 0));
    let has_cases = random.one_in(3);
    let mut layout = String::from(if has_cases { "t\nrepeat t:\n" } else { "" });
    let mut constraints: Vec<String> = has_cases
        .then(|| "1 <= t <= 6".to_owned())
        .into_iter()
        .collect();
    for part in 0..=random.up_to(2) {
        let (lines, rules) = if part == 0 { first } else { random.pick(PARTS) };
        let (size, value) = (
            random.pick(&["4", "9", "30", "200"]),
            random.pick(&["3", "50", "10^9", "10^15"]),
        );
        let fill = |text: &str| {
            text.replace('@', &part.to_string())
                .replace('N', size)
                .replace('V', value)
        };
        layout.extend(
            lines
                .lines()
                .map(|line| format!("{}{}\n", if has_cases { "  " } else { "" }, fill(line))),
        );
        constraints.extend(rules.iter().map(|rule| fill(rule)));
        if has_cases && random.one_in(2) {
            constraints.push(fill("sum(n@) <= 2 * N"));
        }
    }
    (layout, constraints)
}
