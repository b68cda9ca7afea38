//! Mistakes in operators, conditions, loops and statements.

use tree_sitter::Node;

use super::site::{Finder, operands};
use super::{Dialect, Mistake};

/// Without its reading or writing a program fails on any test, which shows nothing.
const INPUT_AND_OUTPUT: [&str; 8] = [
    "print", "scanf", "cin", "cout", "puts", "write", "read", "flush",
];

pub(super) fn mutate(finder: &mut Finder, node: Node) {
    match node.kind() {
        "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => {
            finder.shadowing(governed_by(node), |finder| _ = binary(finder, node));
        }
        "call_expression" | "method_invocation" | "call" => _ = call(finder, node),
        "range_expression" => range(finder, node),
        "if_statement"
        | "elif_clause"
        | "if_expression"
        | "conditional_expression"
        | "ternary_expression" => _ = special_case(finder, node),
        "while_statement" | "while_expression" => loop_once(finder, node),
        "expression_statement" => _ = statement(finder, node),
        "break_statement" | "continue_statement" => drop_statement(finder, node),
        _ => {}
    }
}

/// The branch whose condition holds this node, or else the node. A loop is not meant: a mutant that
/// kept one from running would not have passed a test.
pub(super) fn governed_by(node: Node) -> Node {
    let mut ancestors = std::iter::successors(Some(node), Node::parent);
    let governed = ancestors.find_map(|it| {
        let parent = it.parent()?;
        (parent.child_by_field_name("condition") == Some(it)).then_some(parent)
    });
    let is_loop = |it: &Node| it.kind().starts_with("for") || it.kind().starts_with("while");
    governed.filter(|it| !is_loop(it)).unwrap_or(node)
}

/// The operands and the operator of a node with exactly two operands.
pub(super) fn sides(node: Node) -> Option<[Node; 3]> {
    let [left, right] = operands(node)[..] else {
        return None;
    };
    let operator = node.child_by_field_name("operator");
    Some([left, operator.or_else(|| left.next_sibling())?, right])
}

fn binary(finder: &mut Finder, node: Node) -> Option<()> {
    let [left, operator, right] = sides(node)?;
    let (mistake, others): (_, &[&str]) = match finder.text(operator) {
        "<" => (Mistake::Comparison, &["<="]),
        "<=" => (Mistake::Comparison, &["<"]),
        ">" => (Mistake::Comparison, &[">="]),
        ">=" => (Mistake::Comparison, &[">"]),
        "==" => (Mistake::Comparison, &["<=", ">="]),
        "!=" => (Mistake::Comparison, &["<", ">"]),
        "+" if !has_text(finder, node) => (Mistake::Operator, &["-"]),
        "-" => (Mistake::Operator, &["+"]),
        "^" => (Mistake::Operator, &["|"]),
        "|" => (Mistake::Operator, &["^"]),
        "&&" | "||" | "and" | "or" => {
            finder.replace(Mistake::Condition, node, finder.text(left));
            finder.replace(Mistake::Condition, node, finder.text(right));
            return None;
        }
        "%" if !has_text(finder, node) => {
            finder.replace(Mistake::Modulus, node, finder.text(left));
            return None;
        }
        _ => return None,
    };
    for other in others {
        finder.in_expression(mistake, node, operator.byte_range(), other);
    }
    Some(())
}

fn has_text(finder: &Finder, node: Node) -> bool {
    finder.text(node).contains('"')
}

fn call(finder: &mut Finder, node: Node) -> Option<()> {
    let callee = node.child_by_field_name("function");
    let callee = callee.or_else(|| node.child_by_field_name("name"))?;
    let is_part_of_name = |it: char| it.is_alphanumeric() || it == '_';
    let name = finder
        .text(callee)
        .rsplit(|it| !is_part_of_name(it))
        .next()?;
    let span = callee.end_byte() - name.len()..callee.end_byte();
    let arguments = operands(node.child_by_field_name("arguments")?);
    let (mistake, other) = match (name, &arguments[..]) {
        ("min" | "fmin" | "min_element" | "min_by_key", _) => {
            (Mistake::MinMax, name.replace("min", "max"))
        }
        ("max" | "fmax" | "max_element" | "max_by_key", _) => {
            (Mistake::MinMax, name.replace("max", "min"))
        }
        ("lower_bound", _) => (Mistake::Comparison, "upper_bound".to_owned()),
        ("upper_bound", _) => (Mistake::Comparison, "lower_bound".to_owned()),
        ("bisect_left", _) => (Mistake::Comparison, "bisect_right".to_owned()),
        ("bisect_right", _) => (Mistake::Comparison, "bisect_left".to_owned()),
        ("all", _) => (Mistake::Operator, "any".to_owned()),
        ("any", _) => (Mistake::Operator, "all".to_owned()),
        ("abs" | "llabs" | "fabs", [value]) => {
            let plain = format!("({})", finder.text(*value));
            finder.replace(Mistake::Operator, node, &plain);
            return None;
        }
        ("range", [end] | [_, end]) if finder.dialect == Dialect::Python => {
            shift(finder, *end, "- 1");
            if arguments.len() == 1 {
                let start = end.start_byte();
                finder.in_expression(Mistake::OffByOne, node, start..start, "1, ");
            }
            return None;
        }
        _ => return None,
    };
    finder.in_expression(mistake, node, span, &other);
    Some(())
}

/// `a..b` and `a..=b` are of different types, so their end moves instead.
fn range(finder: &mut Finder, node: Node) {
    if let Some([_, operator, end]) = sides(node) {
        shift(finder, end, "- 1");
        if finder.text(operator) == ".." {
            shift(finder, end, "+ 1");
        }
    }
}

/// Literals are moved by one wherever they stand, so they are left out here.
fn shift(finder: &mut Finder, value: Node, step: &str) {
    if !value.kind().starts_with("integer") {
        let shifted = format!("{} {step}", finder.text(value));
        finder.replace(Mistake::OffByOne, value, &shifted);
    }
}

fn special_case(finder: &mut Finder, node: Node) -> Option<()> {
    let mut condition = node.child_by_field_name("condition")?;
    if matches!(
        condition.kind(),
        "parenthesized_expression" | "condition_clause"
    ) {
        condition = *operands(condition).last()?;
    }
    let binds = matches!(
        condition.kind(),
        "let_condition" | "let_chain" | "declaration"
    );
    if !binds && !finder.text(condition).starts_with("__name__") {
        let never = finder.dialect.falsehood();
        finder.shadowing(node, |it| it.replace(Mistake::Condition, condition, never));
    }
    Some(())
}

fn loop_once(finder: &mut Finder, node: Node) {
    let text = finder.text(node);
    let is_plain = !text.contains("break") && !text.contains("continue");
    // A long loop is the algorithm itself; the slip is made in short ones that skip or pop.
    if is_plain && text.lines().count() <= 4 {
        let start = node.start_byte();
        finder.fixed(Mistake::LoopOnce, start..start + "while".len(), "if");
    }
}

fn statement(finder: &mut Finder, node: Node) -> Option<()> {
    let inner = *operands(node).first()?;
    let is_terminated = finder.dialect == Dialect::Python || finder.text(node).ends_with(';');
    if !is_terminated || node.parent()?.kind() == "switch_rule" {
        return None;
    }
    match inner.kind() {
        "assignment" if !is_assigned_before(finder, inner) => return None,
        "assignment"
        | "assignment_expression"
        | "augmented_assignment"
        | "compound_assignment_expr" => accumulation(finder, node, inner),
        "update_expression" | "comma_expression" | "break_expression" | "continue_expression" => {}
        "call" | "call_expression" | "method_invocation" => {
            let callee = finder.text(inner).split('(').next()?;
            if INPUT_AND_OUTPUT.iter().any(|it| callee.contains(it)) {
                return None;
            }
        }
        _ => return None,
    }
    drop_statement(finder, node);
    Some(())
}

/// In Python the first assignment to a name declares it, and only a later one can be a reset.
fn is_assigned_before(finder: &Finder, assignment: Node) -> bool {
    assignment.child_by_field_name("left").is_some_and(|left| {
        let earlier = &finder.source[..left.start_byte()];
        finder.text(left).contains(['[', '.'])
            || earlier.contains(&format!("{} =", finder.text(left)))
    })
}

fn accumulation(finder: &mut Finder, statement: Node, assignment: Node) {
    let Some([_, operator, _]) = sides(assignment) else {
        return;
    };
    let others: &[&str] = match finder.text(operator) {
        "+=" | "-=" | "|=" | "*=" => &["="],
        "^=" => &["|=", "+="],
        _ => &[],
    };
    for other in others {
        finder.in_statement(Mistake::Operator, statement, operator.byte_range(), other);
    }
}

fn drop_statement(finder: &mut Finder, node: Node) {
    let nothing = finder.dialect.empty_statement();
    finder.in_statement(Mistake::Statement, node, node.byte_range(), nothing);
}
