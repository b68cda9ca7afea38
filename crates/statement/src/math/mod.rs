//! Formulas: LaTeX in, MathML and Typst out.

mod mathml;
mod parse;
mod typst;

use super::document::Align;

pub(super) struct Formula {
    /// The source, which has been parsed and so holds only known commands.
    pub(super) tex: String,
    nodes: Vec<Node>,
}

#[derive(Debug, PartialEq)]
enum Node {
    /// Letters, digits or signs that are no operator.
    Word(String, Font),
    Text(String, Font),
    /// `log`, `mod`.
    Function(String),
    Symbol(String, Class),
    /// In ems.
    Space(f32),
    Row(Vec<Node>),
    /// Between delimiters that grow with it.
    Fenced(Option<char>, Vec<Node>, Option<char>),
    Fraction {
        parts: Box<[Node; 2]>,
        has_bar: bool,
    },
    Root {
        body: Box<Node>,
        degree: Option<Box<Node>>,
    },
    Scripts {
        base: Box<Node>,
        below: Option<Box<Node>>,
        above: Option<Box<Node>>,
        placement: Placement,
    },
    /// A hat, bar, arrow or brace.
    Accent {
        base: Box<Node>,
        mark: char,
        is_under: bool,
    },
    Table {
        /// Repeated for as many columns as there are.
        columns: Vec<Align>,
        rows: Vec<Vec<Vec<Node>>>,
        /// Lines of equations, which are set larger than the cells of a matrix.
        are_equations: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Font {
    /// Italic letters and upright digits.
    Usual,
    Upright,
    Italic,
    Bold,
    Sans,
    Mono,
    Blackboard,
    Script,
    Fraktur,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    Large,
    Binary,
    Relation,
    Opening,
    Closing,
    Punctuation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Placement {
    Beside,
    Stacked,
    /// Stacked in a displayed formula and beside in a line, as on a sum.
    Movable,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: &str = r"x 12 . , é < & ' _ ^ { } { } [ ] ( | ~ # $ \ \\ \, \% \frac \sqrt \left \right
        \big \not \text \mathbb \operatorname \hat \underbrace \sum \limits \over \choose \pmod \color
        \hspace \kern \char \dots \hline \middle \begin{cases} \end{cases} \begin{array} {l|} \end{array}";

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_source_is_refused_or_written_with_matching_tags(
            pieces in prop::collection::vec(
                prop::sample::select(PIECES.split_whitespace().collect::<Vec<_>>()),
                0..8,
            ),
            gap in prop::sample::select(&["", " "][..]),
        ) {
            if let Ok(formula) = Formula::parse(&pieces.join(gap)) {
                let mathml = formula.mathml(false).into_string();
                prop_assert_eq!(mathml.matches('<').count(), 2 * mathml.matches("</").count());
            }
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        let deep = "{".repeat(1900) + &"}".repeat(1900);
        assert!(Formula::parse(&deep).is_err());
        assert!(Formula::parse(&r"\hat".repeat(990)).is_err());
    }

    #[test]
    fn a_backslash_before_an_accented_letter_never_reaches_the_parser() {
        let refusal = Formula::parse(r"\é").err();
        assert_eq!(
            refusal.as_deref(),
            Some("`\\` must be followed by a command")
        );
    }

    #[test]
    fn a_name_in_a_font_is_one_word() {
        let formula = Formula::parse(r"\mathit{max\_n}").unwrap();
        assert_eq!(
            formula.nodes,
            [Node::Word("max_n".to_owned(), Font::Italic)]
        );
    }
}
