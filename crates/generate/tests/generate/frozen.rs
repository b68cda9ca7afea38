//! Pins the derived suite of each kind of input. The frozen problem in the workspace's tests pins the
//! language; its many features hide what depends on an input having only one.

use cairn_generate::Seed;
use sha2::{Digest, Sha256};

use crate::generator;

const KINDS: [(&str, &[&str], &str); 14] = [
    ("x y", &["1 <= x <= y <= 10^18"], "93784ee3b93d9aa7"),
    (
        "n k\na[n]",
        &["1 <= k <= n <= 6000", "|a[i]| <= 10^9"],
        "dc448834526ef5e0",
    ),
    (
        "t\nrepeat t:\n n\n a[n]",
        &[
            "1 <= t <= 1000",
            "1 <= n",
            "sum(n) <= 6000",
            "1 <= a[i] <= n",
        ],
        "455df2cd06c6ddfb",
    ),
    (
        "s:string\nt:string",
        &["1 <= len(s), len(t) <= 6000", "s, t in [a-z]"],
        "9129cdc4813a8f25",
    ),
    (
        "n m\nrepeat n:\n row:string",
        &["1 <= n, m", "n * m <= 6000", "len(row) = m", "row in [.#]"],
        "8d29e6338ffff74e",
    ),
    (
        "n m\nrepeat m:\n u v w",
        &[
            "1 <= n <= 3000",
            "0 <= m <= 6000",
            "1 <= u, v <= n",
            "0 <= w <= 10^9",
        ],
        "b0b29f470563e0b7",
    ),
    (
        "n\nrepeat n - 1:\n u v",
        &["1 <= n <= 6000", "1 <= u, v <= n", "tree(u, v)"],
        "0bbfd24738d892e7",
    ),
    (
        "n q\nrepeat q:\n one of:\n  1 p\n  2 l r",
        &["1 <= n, q <= 6000", "1 <= p <= n", "1 <= l <= r <= n"],
        "cc1357ae60f926cd",
    ),
    (
        "n q\nrepeat q:\n one of:\n  1 u v\n  2 u",
        &["1 <= n, q <= 6000", "1 <= u, v <= n"],
        "d76dfcbaefde8111",
    ),
    (
        "t\nrepeat t:\n n k x",
        &["1 <= t <= 3000", "1 <= k <= n <= 10^9", "0 <= x <= 10^18"],
        "b5a057175b5271f4",
    ),
    (
        "n\nrepeat n:\n x y",
        &["1 <= n <= 300", "|x|, |y| <= 10^9", "distinct(x, y)"],
        "3aee0a778ec52b61",
    ),
    (
        "n W\nrepeat n:\n w v",
        &["1 <= n <= 100", "1 <= w <= W <= 10^9", "1 <= v <= 1000"],
        "901d4f21c0021b0b",
    ),
    (
        "n q\np[n - 1]\nrepeat q:\n a b",
        &["1 <= n, q <= 6000", "1 <= p[i] <= i", "1 <= a, b <= n"],
        "c2ce55abb59c1fc2",
    ),
    (
        "n\nrepeat n:\n a[n]",
        &[
            "1 <= n <= 70",
            "0 <= a[i][j] <= 9",
            "a[i][i] = 0",
            "count(a[j] = 1) <= count(a[j] = 2)",
        ],
        "ddc40d53f3a808c0",
    ),
];

#[test]
fn version_1_derives_the_same_tests_for_ever() {
    let digests = KINDS.map(|(layout, constraints, _)| {
        let (generator, mut digest) = (generator(layout, constraints), Sha256::new());
        for probe in generator.edge_cases(60, 1) {
            let input = generator
                .draw(&probe.recipe, Seed::for_test(1, &probe.name, 0))
                .unwrap();
            digest.update(&probe.name);
            digest.update(generator.spec().write(&input));
        }
        digest.finalize()[..8]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    });
    assert_eq!(digests, KINDS.map(|kind| kind.2));
}
