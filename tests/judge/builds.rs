//! Languages, file names and the caches.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::bench::{
    assert_verdict, c, column, command, echo, echo_problem, housed, judge, one_test,
};
use crate::support::{Folder, Run, needs};

const SETTINGS: &str = "config/cairn/languages.toml";

fn script(dir: &Folder, name: &str, body: &str) {
    dir.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(dir.join(name), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_changed_header_rebuilds_even_with_its_old_time() {
    let dir = one_test();
    dir.write(
        "a.c",
        format!("#include \"lib/outer.h\"\n{}", c("puts(VALUE);")),
    );
    dir.write("lib/outer.h", "#include \"../inner.h\"\n");
    dir.write("inner.h", "#define VALUE \"1\"\n");
    assert_verdict(&dir, "a.c --tests tests", "AC");
    let modified = dir.join("inner.h").metadata().unwrap().modified().unwrap();
    dir.edit("inner.h", "1", "2");
    File::open(dir.join("inner.h"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert_verdict(&dir, "a.c --tests tests", "WA");
}

#[test]
fn another_compiler_or_other_flags_rebuild() {
    let dir = one_test();
    dir.write("a.c", c(r#"printf("%d\n", FROM_TOOL * FROM_FLAGS);"#));
    let compiler = |value| {
        script(
            &dir,
            "bin/mycc",
            &format!("exec cc -DFROM_TOOL={value} \"$@\""),
        )
    };
    dir.write(
        SETTINGS,
        format!(
            "[c]\ntool = {:?}\nflags = \"-DFROM_FLAGS=1\"",
            dir.join("bin/mycc")
        ),
    );
    compiler(1);
    assert_verdict(&dir, "a.c --tests tests", "AC");
    compiler(-1);
    assert_verdict(&dir, "a.c --tests tests", "WA");
    dir.edit(SETTINGS, "FLAGS=1", "FLAGS=-1");
    assert_verdict(&dir, "a.c --tests tests", "AC");
}

#[test]
fn results_are_remembered_until_anything_changes() {
    let dir = one_test();
    dir.write("a.c", echo());
    let cached = |words: &str, verdict| {
        column(
            &assert_verdict(&dir, &format!("a.c --tests tests {words}"), verdict),
            "cached",
        ) == [true]
    };
    assert!(!cached("", "AC"));
    assert!(cached("", "AC"));
    assert!(!cached("--no-cache", "AC"));
    assert!(!cached("--time-limit 2", "AC"));
    dir.write("tests/1.ans", "1.0\n");
    assert!(!cached("", "WA"));
    assert!(!cached("--tolerance 1e-6", "AC"));
    assert!(cached("", "WA"));
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let dir = one_test();
    dir.write("a.c", echo());
    assert_verdict(&dir, "a.c --tests tests", "AC");
    for (name, bytes) in dir
        .files("cache")
        .into_iter()
        .filter(|(name, _)| !name.ends_with("manifest"))
    {
        let damaged = String::from_utf8_lossy(&bytes).replace("\"AC\"", "\"WA\"");
        dir.write(format!("cache/{name}"), damaged);
    }
    assert_verdict(&dir, "a.c --tests tests", "AC");
}

#[test]
fn runs_at_once_share_the_cache() {
    let dir = one_test();
    dir.write("a.c", echo());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_verdict(&dir, "a.c a.c --tests tests --no-cache", "AC"));
        }
    });
}

#[test]
fn a_header_in_constant_use_is_precompiled() {
    if !needs("g++") {
        return;
    }
    let dir = one_test();
    // With -H the compiler lists its headers, a precompiled one after "!".
    dir.write(SETTINGS, "[cpp]\nprecompile = 'stdbool.h'\nflags = '-H'");
    for number in 1..=5 {
        dir.write("a.cpp", format!("#include <stdbool.h>\n#error {number}\n"));
        let message =
            assert_verdict(&dir, "a.cpp --tests tests", "CE")["compile_error"].to_string();
        assert_eq!(message.contains("! "), number >= 4, "{message}");
    }
    dir.write("a.cpp", "#include <stdbool.h>\n".repeat(2) + &echo());
    assert_verdict(&dir, "a.cpp --tests tests", "AC");
}

#[test]
fn a_compiler_that_loops_is_a_compile_error() {
    let dir = one_test();
    dir.write("a.c", echo());
    dir.write(SETTINGS, "[c]\ncompile = 'sleep 20'\ncompile_time = 1");
    judge(&dir, "a.c --tests tests")
        .exits(1)
        .says("CE")
        .says("the compiler was still asleep or waiting after 2 s");
}

#[test]
fn a_missing_compiler_is_no_verdict() {
    let dir = one_test();
    dir.write("a.c", echo());
    Run::of(command(&dir, "a.c --tests tests").env("PATH", dir.path()))
        .exits(3)
        .says("C needs gcc");
    let doctor = Run::of(housed(dir.command(&["doctor", "--json"]), &dir).env("PATH", dir.path()));
    assert_eq!(doctor.exits(0).json()["languages"][0]["found"], false);
    dir.write("a.txt", "");
    judge(&dir, "a.txt --tests tests")
        .exits(2)
        .says("cannot tell which language");
}

#[test]
fn a_problem_adds_languages_but_cannot_open_the_sandbox() {
    let dir = echo_problem(
        "[languages.text]\nextensions = ['text']\ntool = 'cat'\nrun = '{tool} {main}'\n",
        [1],
    );
    dir.write("a.text", "1\n");
    assert_verdict(&dir, "a.text", "AC");
    dir.edit("problem.toml", "{main}", "{mian}");
    judge(&dir, "a.text").exits(2).says("cannot use {mian}");
    dir.edit("problem.toml", "{mian}'", "{main}'\nreads = ['cases']");
    judge(&dir, "a.text").exits(2).says("may not set `reads`");
}

#[test]
fn a_shim_is_asked_once_and_then_bypassed() {
    let dir = one_test();
    let log = dir.join("asked");
    script(
        &dir,
        "shims/tool",
        &format!("echo >> {log:?}; echo {:?}", dir.join("real/bin/tool")),
    );
    script(
        &dir,
        "real/bin/tool",
        "cat \"$(dirname \"$0\")/../lib/data\"",
    );
    dir.write("real/lib/data", "1\n");
    dir.write(
        SETTINGS,
        format!(
            "[x]\nextensions = ['x']\ntool = {:?}\nlocate = '{{tool}}'\nrun = '{{tool}}'",
            dir.join("shims/tool")
        ),
    );
    dir.write("a.x", "a");
    dir.write("b.x", "b");
    judge(&dir, "a.x b.x --tests tests").exits(0);
    assert_eq!(dir.read("asked"), "\n");
}

#[test]
fn any_name_and_any_way_of_saving_works() {
    let dir = one_test();
    let utf16 = format!("\u{feff}{}", echo().replace('\n', "\r\n"));
    dir.write(
        "-my sol (1) é.C",
        Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    dir.write(
        "a b.v2.RS",
        "\u{feff}mod part;\r\nfn main() { println!(\"{}\", part::wraps()) }\r\n",
    );
    dir.write(
        "part.rs",
        "pub fn wraps() -> u8 { std::hint::black_box(255u8) + 2 }",
    );
    dir.write("echo.sh", "read n\r\necho $n\r\n");
    Run::of(command(&dir, "--tests tests --").args(["-my sol (1) é.C", "a b.v2.RS", "echo.sh"]))
        .exits(0);
}

#[test]
fn a_folder_is_one_program() {
    let dir = one_test();
    dir.write(
        "units/main.c",
        format!("int one(void);\n{}", c(r#"printf("%d\n", one());"#)),
    );
    dir.write("units/one.c", "int one(void) { return 1; }");
    dir.write("scripts/build", "#!/bin/sh\ncc -o made code.c\n");
    dir.write(
        "scripts/run",
        "#!/bin/sh\nexec \"$(dirname \"$0\")/made\"\n",
    );
    dir.write("scripts/code.c", echo());
    judge(&dir, "units scripts --tests tests").exits(0);
}

#[test]
fn python_finds_its_own_modules_and_the_library() {
    if !needs("python3") {
        return;
    }
    let dir = one_test();
    dir.write("random.py", "import random, heapq\nfrom own import ONE\nprint(random.randint(ONE, heapq.heappop([1])))\n");
    dir.write("own.py", "ONE = 1\n");
    dir.write("heapq.py", "raise ValueError('another solution')\n");
    assert_verdict(&dir, "random.py --tests tests", "AC");
    judge(&dir, "heapq.py --tests tests")
        .exits(1)
        .says("File \"heapq.py\", line 1")
        .never_says("builds");
}

#[test]
fn javas_main_class_is_found() {
    if !needs("javac") {
        return;
    }
    let dir = one_test();
    let source = "\u{feff}package a.b; // public class No\npublic class Lib { static long one = 1L << 40; }\n\
        class Start { public static void main(String[] x) { System.out.println(Lib.one >> 40); } }";
    dir.write("my solution.java", source);
    Run::of(command(&dir, "--tests tests").arg("my solution.java")).exits(0);
}
