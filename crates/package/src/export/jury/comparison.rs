//! Cairn's comparison of outputs as a C++ checker, for judges whose own is not the same.

use cairn_checker::Comparison;
use cairn_problem::Protocol;

use super::{code_digest, origin_lines};
use crate::checker_table::checker_table;

const COMPARISON: &str = include_str!("comparison.cpp");

const KATTIS_MAIN: &str = r#"int main(int argc, char** argv) {
    if (argc < 4) return 1;
    const std::string fault = difference(contents(stdin), contents(std::fopen(argv[2], "rb")));
    if (std::FILE* message = std::fopen((std::string(argv[3]) + "/judgemessage.txt").c_str(), "w"))
        std::fputs(fault.c_str(), message);
    return fault.empty() ? 42 : 43;
}
"#;

const CMS_MAIN: &str = r#"int main(int argc, char** argv) {
    if (argc < 4) return 1;
    const bool is_right = difference(contents(std::fopen(argv[3], "rb")), contents(std::fopen(argv[2], "rb"))).empty();
    std::puts(is_right ? "1.0" : "0.0");
    std::fputs(is_right ? "translate:success\n" : "translate:wrong\n", stderr);
}
"#;

const TESTLIB_MAIN: &str = r#"std::string contents(InStream& stream) {
    std::string text;
    while (!stream.eof()) text += stream.readChar();
    return text;
}

int main(int argc, char** argv) {
    registerTestlibCmd(argc, argv);
    const std::string fault = difference(contents(ouf), contents(ans));
    quitf(fault.empty() ? _ok : _wa, "%s", fault.c_str());
}
"#;

pub fn comparison_source(comparison: &Comparison, protocol: Protocol) -> String {
    let (include, main) = match protocol {
        Protocol::Kattis => ("", KATTIS_MAIN),
        Protocol::Cms => ("", CMS_MAIN),
        Protocol::Testlib => ("#include \"testlib.h\"\n", TESTLIB_MAIN),
    };
    let tolerance = |given: Option<f64>| format!("{:e}", given.unwrap_or(-1.0));
    let code = format!(
        "{include}\
         enum class Mode {{ tokens, lines, exact, unordered, unordered_lines }};\n\
         const Mode MODE = Mode::{};\n\
         const bool IGNORES_CASE = {};\n\
         // Negative if there is none.\n\
         const double ABSOLUTE_TOLERANCE = {}, RELATIVE_TOLERANCE = {};\n\n\
         {COMPARISON}\n{main}",
        if comparison.by_lines {
            "unordered_lines"
        } else {
            comparison.mode.name()
        },
        comparison.ignore_case,
        tolerance(comparison.absolute_tolerance),
        tolerance(comparison.relative_tolerance),
    );
    let mut origin = toml::Table::new();
    origin.insert("code".into(), code_digest(&code).into());
    origin.insert("checker".into(), checker_table(comparison).into());
    let origin = origin_lines(&origin);
    format!("// Output checker, written by Cairn from this part of problem.toml.\n{origin}\n{code}")
}
