//! The C++ validator that packages carry agrees with Cairn's own.

use std::fs::File;
use std::process::Command;

use crate::support::{Folder, Run, needs};
use cairn_generate::{
    Generator, PROMISES, Scale, Seed, Version, arbitrary_promise, arbitrary_spec,
};
use cairn_package::CppValidator;
use cairn_problem::Protocol;
use cairn_spec::{Constants, Fragment, Spec};

/// What a random description is unlikely to hold: the edges of the arithmetic and of C++ itself.
const AWKWARD: [(&str, &str); 13] = [
    (
        "repeat t until end:\n  s:line\n  a[k...]",
        "0 <= t, k <= 2; s matches \"[0 ]{0,2}\"; 0 <= a[i] <= 9",
    ),
    (
        "int linux errno EOF",
        "0 <= int, linux, errno, EOF <= 3; int != EOF",
    ),
    (
        "a b",
        "0 <= a <= 2^64 - 1; -2^63 <= b <= 2^63 - 1; a * a * a >= 10^20",
    ),
    (
        "a b",
        "-9 <= a <= 9; -4 <= b <= -1; a / b >= 0; a % b != -1",
    ),
    ("a k", "-3 <= a <= 3; 0 <= k <= 200; a^k <= 1000"),
    ("p", "2 <= p <= 2^64 - 1; prime(p)"),
    ("x:real(3) y:real(1)", "-2.5 <= x <= y <= 2.5"),
    (
        "n\na[n]",
        "0 <= n <= 4; 0 <= a[i] <= 5; a[i] < a[i+1]; max(a) - a[i] <= 3",
    ),
    (
        "s:string\nt:string",
        "0 <= len(s), len(t) <= 2; s, t in [?\\\\a]; s != t",
    ),
    (
        "q\nrepeat q:\n  one of:\n    \"add\" k b[k]\n    \"say\" w:string\n    \"end\"",
        "1 <= q <= 4; 0 <= k <= 3; 1 <= b[i] <= 4; distinct(b); 1 <= len(w) <= 2; w in [ab]",
    ),
    (
        "t\nrepeat t:\n  n\n  repeat n - 1:\n    u v",
        "1 <= t <= 3; 1 <= n <= 5; 1 <= u, v <= n; tree(u, v); sum(n) <= 9",
    ),
    (
        "n m\nrepeat m:\n  u v",
        "1 <= n <= 4; 0 <= m <= 5; 0 <= u, v <= n - 1; simple(u, v); connected(u, v)",
    ),
    (
        "n m\nrepeat m:\n  u v",
        "2 <= n <= 4; 0 <= m <= 5; 1 <= u, v <= n; acyclic(u, v)",
    ),
];

/// Reads records of `DESCRIPTION LENGTH`, a line break and the text, and prints 1 or 0 for each.
const HARNESS: &str = r#"
template <class Input>
bool accepts(const std::string& text) {
    missing = false;
    try {
        Input(text).validate("");
        return true;
    } catch (const Invalid&) {
        return false;
    }
}

int main() {
    bool (*const validators[])(const std::string&) = {VALIDATORS};
    for (size_t which, length; std::scanf("%zu %zu", &which, &length) == 2;) {
        std::string text(length + 1, 0);
        if (std::fread(&text[0], 1, length + 1, stdin) != length + 1) return 1;
        std::putchar(validators[which](text.substr(1)) ? '1' : '0');
    }
}
"#;

fn parse(layout: &str, constraints: &[String]) -> Spec {
    let fragment = |(id, text): (usize, &String)| Fragment::new(id + 1, text.clone());
    let fragments: Vec<_> = constraints.iter().enumerate().map(fragment).collect();
    let layout = Fragment::new(0, layout.to_owned());
    Spec::parse(&layout, &fragments, &Constants::default())
        .unwrap_or_else(|error| panic!("{constraints:?}: {}", error.message))
}

fn descriptions() -> Vec<(String, Vec<String>)> {
    let written = AWKWARD.iter().map(|(layout, constraints)| {
        let constraints = constraints.split("; ").map(str::to_owned);
        (layout.to_string(), constraints.collect())
    });
    let count = std::env::var("CAIRN_TEST_SPECS").map_or(40, |count| count.parse().unwrap());
    let promises = (0..PROMISES).map(arbitrary_promise);
    written
        .chain((0..count).map(arbitrary_spec))
        .chain(promises)
        .collect()
}

/// Changes of one byte, which know nothing of the layout and often leave the text valid.
fn edits(text: &[u8], seed: Seed) -> impl Iterator<Item = Vec<u8>> {
    const BYTES: &[u8] = b"0011223456789-. \n\r\0ab\xff";
    (1..=24).map(move |attempt| {
        let draw = seed.retry(attempt).to_u64() as usize;
        let (place, byte) = ((draw >> 16) % text.len(), BYTES[(draw >> 4) % BYTES.len()]);
        let mut edited = text.to_vec();
        match draw % 4 {
            0 => edited.insert(place, byte),
            1 => drop(edited.remove(place)),
            _ => edited[place] = byte,
        }
        edited
    })
}

fn texts(spec: &Spec, number: usize) -> Vec<Vec<u8>> {
    let generator = Generator::new(spec, Version::NEWEST);
    let mut texts = vec![Vec::new()];
    for step in 0..8 {
        let seed = Seed::for_test(number as u64, "validator", step);
        let scale = if step < 6 { Scale::Tiny } else { Scale::Small };
        let Some(input) = generator.explore(seed, step, scale) else {
            continue;
        };
        let text = spec.write(&input);
        let corruptions = generator.corruptions(&input, seed).into_iter();
        texts.extend(corruptions.map(|corruption| corruption.text));
        if !text.is_empty() {
            texts.extend(edits(&text, seed));
        }
        texts.push(text);
    }
    texts
}

fn compile(dir: &Folder, source: &str, flags: &[&str]) -> Command {
    dir.write("validator.cpp", source);
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++14", "-o", "validator", "validator.cpp"]);
    Run::of(compiler.args(flags).current_dir(dir.path())).exits(0);
    Command::new(dir.join("validator"))
}

#[test]
fn it_agrees_with_cairn_on_valid_and_corrupted_inputs() {
    if !needs("g++") {
        return;
    }
    let descriptions = descriptions();
    let mut source = CppValidator::RUNTIME.to_owned();
    let (mut validators, mut records, mut cases) = (Vec::new(), Vec::new(), Vec::new());
    for (number, (layout, constraints)) in descriptions.iter().enumerate() {
        let spec = parse(layout, constraints);
        let description = CppValidator::new(&spec).description();
        source += &format!("namespace spec{number} {{\n{description}}}\n");
        validators.push(format!("accepts<spec{number}::Input>"));
        for text in texts(&spec, number) {
            records.extend(format!("{number} {}\n", text.len()).bytes());
            records.extend(&text);
            cases.push((number, spec.read(&text).map(drop), text));
        }
    }
    source += &HARNESS.replace("VALIDATORS", &validators.join(", "));

    let dir = Folder::new();
    dir.write("records", records);
    let mut program = compile(&dir, &source, &["-D_GLIBCXX_ASSERTIONS"]);
    let run = Run::of(program.stdin(File::open(dir.join("records")).unwrap()));
    assert_eq!(run.exits(0).stdout.len(), cases.len());
    for ((number, ours, text), theirs) in cases.iter().zip(run.stdout.chars()) {
        let ((layout, constraints), text) = (&descriptions[*number], text.escape_ascii());
        assert!(
            ours.is_ok() == (theirs == '1'),
            "{layout}\n{constraints:?}\non \"{text}\" Cairn says {ours:?}"
        );
    }
    let valid = cases.iter().filter(|(_, ours, _)| ours.is_ok()).count();
    println!("{} inputs, {valid} of them valid", cases.len());
    assert!(valid > cases.len() / 20 && valid < cases.len() / 2);
}

#[test]
fn it_checks_a_subtask_and_says_what_is_wrong() {
    if !needs("g++") {
        return;
    }
    let spec = parse("n\na[n]", &["1 <= n <= 5".into(), "0 <= a[i] <= 9".into()]);
    let small = spec.narrow(&[Fragment::new(9, "a[i] <= 2".to_owned())]);
    let small = small.unwrap();
    let mut validator = CppValidator::new(&spec);
    validator.add_group("small", &small);
    let dir = Folder::new();
    let source = validator.source(Protocol::Kattis);
    compile(&dir, &source, &["-Wall", "-Wextra", "-Werror"]);
    let validate = |text: &str, args: &[&str]| {
        dir.write("input", text);
        let input = File::open(dir.join("input")).unwrap();
        Run::of(Command::new(dir.join("validator")).args(args).stdin(input))
    };
    validate("2\n1 7\n", &[]).exits(42);
    validate("2\n1 2\n", &["--group", "small"]).exits(42);
    validate("2\n1 7\n", &["--group", "small"])
        .exits(43)
        .says("a[i] <= 2 at [2]");
    validate("2\n1 07\n", &[])
        .exits(43)
        .says("line 2, column 3");
}
