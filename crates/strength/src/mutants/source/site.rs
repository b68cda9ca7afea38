//! Walks a syntax tree, and knows where a mutant makes sense and where it can be switched.

use std::ops::Range;

use tree_sitter::Node;

use super::{Dialect, Mistake, Mutant, Site, integers, numbers, operators, slow};

/// Statements that only check or speed up a program, so that no input could show their absence.
const INCIDENTAL: [&str; 12] = [
    "assert",
    "static_assert",
    "debug_assert",
    "ios::",
    "ios_base::",
    "std::ios",
    "cin.tie",
    "cout.tie",
    "std::cin.tie",
    "cerr",
    "eprint",
    "fprintf(stderr",
];

/// Collects the mutants of one source.
pub(super) struct Finder<'s> {
    pub source: &'s str,
    pub dialect: Dialect,
    /// The 64-bit integer type that the source uses, if any.
    pub wide_type: Option<&'static str>,
    /// Whether the node in hand is evaluated by the compiler.
    is_constant: bool,
    found: Vec<Mutant>,
}

pub(super) fn collect(source: &str, dialect: Dialect) -> Vec<Mutant> {
    let Some(tree) = dialect.parse(source) else {
        return Vec::new();
    };
    let mut finder = Finder {
        source,
        dialect,
        wide_type: integers::wide_type(source, dialect),
        is_constant: false,
        found: Vec::new(),
    };
    let mut rust_types = Vec::new();
    let mut pending = vec![(tree.root_node(), dialect.is_c_family())];
    while let Some((node, is_constant)) = pending.pop() {
        if finder.is_left_alone(node) {
            continue;
        }
        finder.is_constant = finder.constness(node).unwrap_or(is_constant);
        if !node.has_error() {
            operators::mutate(&mut finder, node);
            numbers::mutate(&mut finder, node);
            integers::mutate(&mut finder, node);
            slow::mutate(&mut finder, node);
        }
        if dialect == Dialect::Rust && node.kind() == "primitive_type" {
            rust_types.push(node.byte_range());
        }
        pending.extend(
            operands(node)
                .into_iter()
                .map(|it| (it, finder.is_constant)),
        );
    }
    integers::narrow_everywhere(&mut finder, rust_types);
    slow::swap_containers(&mut finder);
    finder.found
}

/// A node's named children, without comments.
pub(super) fn operands(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let children = node.named_children(&mut cursor);
    children
        .filter(|it| !it.kind().contains("comment"))
        .collect()
}

fn is_field(node: Node, field: &str) -> bool {
    let parent = node.parent();
    parent.and_then(|it| it.child_by_field_name(field)) == Some(node)
}

impl<'s> Finder<'s> {
    pub fn text(&self, node: Node) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// Replaces `span` inside the expression `site`.
    pub fn in_expression(&mut self, mistake: Mistake, site: Node, span: Range<usize>, new: &str) {
        let range = site.byte_range();
        self.add(mistake, span, new, Site::Expression(range.clone()), range);
    }

    /// Replaces a whole expression.
    pub fn replace(&mut self, mistake: Mistake, node: Node, new: &str) {
        self.in_expression(mistake, node, node.byte_range(), new);
    }

    /// Replaces `span` inside a simple statement.
    pub fn in_statement(&mut self, mistake: Mistake, site: Node, span: Range<usize>, new: &str) {
        let range = site.byte_range();
        let site = match self.dialect {
            Dialect::Python if !self.has_its_lines_to_itself(site) => Site::Fixed,
            _ => Site::Statement(range.clone()),
        };
        self.add(mistake, span, new, site, range);
    }

    /// Replaces what cannot be switched at run time.
    pub fn fixed(&mut self, mistake: Mistake, span: Range<usize>, new: &str) {
        self.add(mistake, span.clone(), new, Site::Fixed, span);
    }

    /// Lets the mutants added by `mutate` shadow all of `node`.
    pub fn shadowing(&mut self, node: Node, mutate: impl FnOnce(&mut Self)) {
        let first = self.found.len();
        mutate(self);
        for mutant in &mut self.found[first..] {
            mutant.shadow = node.byte_range();
        }
    }

    fn add(
        &mut self,
        mistake: Mistake,
        span: Range<usize>,
        new: &str,
        site: Site,
        shadow: Range<usize>,
    ) {
        self.found.push(Mutant {
            mistake,
            span,
            replacement: new.to_owned(),
            site: if self.is_constant { Site::Fixed } else { site },
            shadow,
        });
    }

    fn has_its_lines_to_itself(&self, node: Node) -> bool {
        let before = self.source[..node.start_byte()].rsplit('\n').next();
        let after = self.source[node.end_byte()..].lines().next();
        before.unwrap_or_default().trim().is_empty()
            && !after.unwrap_or_default().trim().starts_with(';')
    }

    fn is_left_alone(&self, node: Node) -> bool {
        let text = self.text(node);
        match node.kind() {
            "string" | "attribute_item" | "annotation" | "token_tree" | "macro_definition" => true,
            "match_pattern" | "case_pattern" | "switch_label" | "static_assert_declaration" => true,
            "assert_statement" | "use_declaration" | "import_declaration" => true,
            "expression_statement" => INCIDENTAL.iter().any(|it| text.starts_with(it)),
            "comparison_operator" => text.starts_with("__name__"),
            "return_statement" => self.dialect.is_c_family() && self.is_in_main(node),
            "mod_item" => text.starts_with("mod tests"),
            // The index of a tuple's field.
            "integer_literal" => is_field(node, "field"),
            _ => {
                node.parent()
                    .is_some_and(|it| it.kind() == "case_statement")
                    && is_field(node, "value")
            }
        }
    }

    fn is_in_main(&self, node: Node) -> bool {
        let function = std::iter::successors(Some(node), Node::parent)
            .find(|it| matches!(it.kind(), "function_definition" | "lambda_expression"));
        let declarator = function.and_then(|it| it.child_by_field_name("declarator"));
        declarator.is_some_and(|it| self.text(it).starts_with("main"))
    }

    /// Whether the compiler evaluates this node; `None` if it is as its parent.
    fn constness(&self, node: Node) -> Option<bool> {
        let opens_with = |words: &[&str]| {
            let head = self.text(node).split(['=', '(', '[', '{']).next();
            let mut head = head.unwrap_or_default().split_whitespace();
            head.any(|word| words.contains(&word))
        };
        match (self.dialect, node.kind()) {
            (Dialect::Java | Dialect::Python, _) => None,
            (Dialect::Rust, "const_item" | "static_item" | "array_type" | "enum_item") => {
                Some(true)
            }
            (Dialect::Rust, "function_item") => Some(opens_with(&["const"])),
            (Dialect::Rust, _) => self.is_length_of_array(node).then_some(true),
            (_, "function_definition") => Some(opens_with(&["constexpr", "consteval"])),
            (_, "array_declarator" | "template_argument_list" | "enumerator") => Some(true),
            (_, "declaration") => opens_with(&["static", "constexpr"]).then_some(true),
            _ => None,
        }
    }

    fn is_length_of_array(&self, node: Node) -> bool {
        let is_vector = |array: Node| self.source[..array.start_byte()].ends_with("vec!");
        is_field(node, "length") && !node.parent().is_some_and(is_vector)
    }
}
