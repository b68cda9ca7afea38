//! Mistakes of width: a narrower type, a forgotten cast, arithmetic that overflows.

use std::ops::Range;

use tree_sitter::Node;

use super::operators::sides;
use super::site::{Finder, operands};
use super::{Dialect, Mistake};

const RUST_NARROWINGS: [(&str, &str); 7] = [
    ("i128", "i64"),
    ("u128", "u64"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("i32", "i16"),
    ("u32", "u16"),
    ("f64", "f32"),
];

pub(super) fn wide_type(source: &str, dialect: Dialect) -> Option<&'static str> {
    let names: &[&str] = match dialect {
        Dialect::C | Dialect::Cpp => &["long", "int64_t"],
        Dialect::Rust => &["u64", "i64"],
        Dialect::Java => &["long"],
        Dialect::Python => &[],
    };
    let used = names.iter().copied().filter(|name| source.contains(name));
    used.max_by_key(|name| source.matches(name).count())
}

pub(super) fn mutate(finder: &mut Finder, node: Node) {
    match node.kind() {
        "binary_expression" | "binary_operator" => _ = arithmetic(finder, node),
        "expression_statement" => _ = running_total(finder, node),
        "declaration"
        | "field_declaration"
        | "type_definition"
        | "parameter_declaration"
        | "type_descriptor"
        | "function_definition"
            if finder.dialect.is_c_family() =>
        {
            _ = declared_type(finder, node);
        }
        "preproc_arg" if finder.text(node).trim_end() == "long long" => {
            finder.fixed(Mistake::Narrowed, node.byte_range(), "signed");
        }
        _ => {}
    }
}

/// An expression cut to 32 bits.
fn wrapped(finder: &Finder, value: &str) -> Option<String> {
    let wide = finder.wide_type?;
    Some(match finder.dialect {
        Dialect::Rust => format!("(({value}) as i32 as {wide})"),
        _ => format!("(int) ({value})"),
    })
}

fn arithmetic(finder: &mut Finder, node: Node) -> Option<()> {
    let [left, operator, right] = sides(node)?;
    let narrowed = match (finder.text(operator), finder.dialect) {
        ("//", Dialect::Python) => format!("int({} / {})", finder.text(left), finder.text(right)),
        ("*", _) => wrapped(finder, finder.text(node))?,
        ("<<", _) if finder.text(left).starts_with('1') => wrapped(finder, finder.text(node))?,
        // In C and C++ a sum is as often one of pointers, and declarations are narrowed instead.
        ("+", Dialect::Rust | Dialect::Java) if !right.kind().contains("literal") => {
            wrapped(finder, finder.text(node)).filter(|it| !it.contains('"'))?
        }
        _ => return None,
    };
    finder.replace(Mistake::Narrowed, node, &narrowed);
    Some(())
}

fn running_total(finder: &mut Finder, statement: Node) -> Option<()> {
    let assignment = *operands(statement).first()?;
    let [total, operator, term] = sides(assignment)?.map(|it| finder.text(it));
    if operator == "+=" && term != "1" {
        let sum = wrapped(finder, &format!("{total} + {term}"))?;
        let new = format!("{total} = {sum}");
        finder.in_statement(Mistake::Narrowed, statement, assignment.byte_range(), &new);
    }
    Some(())
}

fn declared_type(finder: &mut Finder, declaration: Node) -> Option<()> {
    let name = declaration.child_by_field_name("type")?;
    let holds_many = finder.text(declaration).split('=').next()?.contains('[')
        || declaration.parent()?.kind() == "template_argument_list";
    let narrower = match finder.text(name) {
        "long long" | "long long int" | "long" | "int64_t" | "ll" | "LL" | "i64" => "int",
        "unsigned long long" | "unsigned long" | "uint64_t" | "ull" | "u64" => "unsigned",
        "__int128" | "__int128_t" => "long long",
        "double" | "long double" => "float",
        "int" if holds_many && declaration.kind() != "function_definition" => "short",
        _ => return None,
    };
    finder.fixed(Mistake::Narrowed, name.byte_range(), narrower);
    Some(())
}

/// Rust converts nothing by itself, so a type is narrowed in all its places at once.
pub(super) fn narrow_everywhere(finder: &mut Finder, mut types: Vec<Range<usize>>) {
    let source = finder.source;
    types.sort_by_key(|place| place.start);
    for (wide, narrow) in RUST_NARROWINGS {
        let places = types.iter().filter(|&it| &source[it.clone()] == wide);
        let places: Vec<_> = places.collect();
        if let (Some(first), Some(last)) = (places.first(), places.last()) {
            let span = first.start..last.end;
            let narrowed = source[span.clone()].replace(wide, narrow);
            finder.fixed(Mistake::Narrowed, span, &narrowed);
        }
    }
}
