//! Mistakes that keep the answers right and cost time.

use std::ops::Range;

use tree_sitter::Node;

use super::operators::sides;
use super::site::{Finder, operands};
use super::{Dialect, Mistake};

/// How a condition asks what is known of a vertex or a state.
const LOOKUPS: [&str; 7] = [
    "[",
    " in ",
    ".count(",
    ".find(",
    ".contains",
    ".get(",
    ".has",
];
const POPS: [&str; 3] = ["pop", "poll(", "remove("];

pub(super) fn mutate(finder: &mut Finder, node: Node) {
    match node.kind() {
        "if_statement" | "if_expression" => _ = early_way_out(finder, node),
        "assignment" | "assignment_expression" => _ = compression(finder, node),
        "decorator" if finder.text(node).contains("cache") => {
            finder.fixed(Mistake::NoMemo, node.byte_range(), "@(lambda it: it)");
        }
        _ => {}
    }
}

fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// The name of the function round a node, if that calls itself.
fn recursion<'s>(finder: &Finder<'s>, node: Node) -> Option<&'s str> {
    let kinds = [
        "function_definition",
        "function_item",
        "method_declaration",
        "init_declarator",
    ];
    let function = ancestors(node).find(|it| kinds.contains(&it.kind()))?;
    let head = function
        .child_by_field_name("name")
        .or_else(|| function.child_by_field_name("declarator"))?;
    let name = finder
        .text(head)
        .split('(')
        .next()?
        .trim_matches(['*', '&', ' ']);
    let rest = &finder.source[head.end_byte()..function.end_byte()];
    rest.contains(&format!("{name}(")).then_some(name)
}

/// `if (d > dist[u]) continue;` after a pop, or `if (seen[u]) return;` in a recursion.
fn early_way_out(finder: &mut Finder, node: Node) -> Option<()> {
    let mut condition = node.child_by_field_name("condition")?;
    if matches!(
        condition.kind(),
        "parenthesized_expression" | "condition_clause"
    ) {
        condition = *operands(condition).last()?;
    }
    let body = finder.text(node.child_by_field_name("consequence")?);
    let body = body.trim_start_matches(['{', ' ', '\n', '\t']);
    if !LOOKUPS.iter().any(|it| finder.text(condition).contains(it))
        || condition.kind().starts_with("let")
    {
        return None;
    }
    let is_after_pop = || {
        let mut loops = ancestors(node)
            .filter(|it| it.kind().starts_with("while") || it.kind().starts_with("for"));
        let before = loops
            .next()
            .map(|it| &finder.source[it.start_byte()..node.start_byte()]);
        before.is_some_and(|before| POPS.iter().any(|it| before.contains(it)))
    };
    let is_recursive = recursion(finder, node).is_some();
    let mistake = if body.starts_with("continue") && is_after_pop() {
        Mistake::StaleEntries
    } else if is_recursive && (body.starts_with("return") || body.starts_with("continue")) {
        Mistake::NoMemo
    } else {
        return None;
    };
    finder.fixed(mistake, condition.byte_range(), finder.dialect.falsehood());
    Some(())
}

/// `parent[x] = find(parent[x])`, or `parent[x] = parent[parent[x]]`.
fn compression(finder: &mut Finder, node: Node) -> Option<()> {
    let [left, operator, right] = sides(node)?;
    let [cell, operator, value] = [left, operator, right].map(|it| finder.text(it));
    let (array, _) = cell.split_once('[').filter(|_| operator == "=")?;
    let is_statement = node.parent()?.kind() == "expression_statement";
    let is_recursive =
        recursion(finder, node).is_some_and(|name| value.contains(&format!("{name}({cell})")));
    let replacement = match (is_recursive, is_statement) {
        (true, true) => format!("return {value}"),
        (true, false) => value.to_owned(),
        (false, true) if value == format!("{array}[{cell}]") => format!("{cell} = {cell}"),
        (false, _) => return None,
    };
    finder.fixed(Mistake::NoCompression, node.byte_range(), &replacement);
    Some(())
}

/// Another container, in all its places at once.
pub(super) fn swap_containers(finder: &mut Finder) {
    let source = finder.source;
    let words = |word: &'static str| {
        let is_start = move |at: &usize| {
            !source[..*at].ends_with(|it: char| it.is_alphanumeric() || it == '_')
        };
        source
            .match_indices(word)
            .map(|it| it.0)
            .filter(is_start)
            .map(move |at| at..at + word.len())
    };
    let all = |word, new: &str| -> Vec<_> { words(word).map(|it| (it, new.to_owned())).collect() };
    let mut changes = Vec::new();
    match finder.dialect {
        Dialect::Cpp => {
            // One whose order is used would only be wrong.
            if !["_bound(", "begin()->", "rbegin("]
                .iter()
                .any(|it| source.contains(it))
            {
                let mut edits =
                    [all("map<", "unordered_map<"), all("set<", "unordered_set<")].concat();
                if !edits.is_empty() {
                    edits.extend(
                        [
                            all("<map>", "<unordered_map>"),
                            all("<set>", "<unordered_set>"),
                        ]
                        .concat(),
                    );
                }
                changes.push((Mistake::HashTable, edits));
            }
            let mut edits = Vec::from_iter(
                words("priority_queue<").filter_map(|it| first_argument(source, it)),
            );
            if !edits.is_empty() {
                edits.extend(all("top()", "front()"));
            }
            changes.push((Mistake::PlainQueue, edits));
        }
        Dialect::Python => {
            let named = |name, qualified, new| {
                let whole = all(qualified, new);
                if whole.is_empty() {
                    all(name, new)
                } else {
                    whole
                }
            };
            let pops = named("heappop(", "heapq.heappop(", "(lambda it: it.pop(0))(");
            let pushes = named("heappush(", "heapq.heappush(", "list.append(");
            changes.push((Mistake::PlainQueue, [pops, pushes].concat()));
        }
        Dialect::C | Dialect::Rust | Dialect::Java => {}
    }
    for (mistake, mut edits) in changes {
        edits.sort_by_key(|(span, _)| span.start);
        let Some(start) = edits.first().map(|it| it.0.start) else {
            continue;
        };
        let (mut text, mut done) = (String::new(), start);
        for (span, new) in edits {
            if let Some(between) = source.get(done..span.start) {
                text.extend([between, &new]);
                done = span.end;
            }
        }
        finder.fixed(mistake, start..done, &text);
    }
}

/// From `priority_queue<` to the end of its arguments, as a `queue` of the first.
fn first_argument(source: &str, name: Range<usize>) -> Option<(Range<usize>, String)> {
    let (mut depth, mut comma) = (1, None);
    let (end, _) = source[name.end..].char_indices().find(|&(at, it)| {
        depth += i32::from(it == '<') - i32::from(it == '>');
        if it == ',' && depth == 1 {
            comma.get_or_insert(at);
        }
        depth == 0
    })?;
    let element = &source[name.end..name.end + comma.unwrap_or(end)];
    Some((name.start..name.end + end, format!("queue<{element}")))
}
