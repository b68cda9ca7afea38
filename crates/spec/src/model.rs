//! What a layout declares: variables, series and lines.

use crate::{Action, Expr, Number, Op, Span, StateVariable, Test};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SeriesId(pub usize);

impl SeriesId {
    /// The input as a whole, which has one repetition.
    pub const ROOT: SeriesId = SeriesId(0);
}

/// Something repeated: the elements of an array, the characters of a string or a `repeat` block.
/// Its repetitions within one repetition of its parent are a *run*.
#[derive(Clone, Debug)]
pub struct Series {
    /// The root is its own parent.
    pub parent: SeriesId,
    pub count: Expr,
    /// Set for an array or string on some lines of a `one of`. Elsewhere its run is empty.
    pub presence: Option<Presence>,
    pub span: Span,
    /// The length as it was written.
    pub count_text: String,
}

/// The lines of a `one of`, or the branches of an `if`, in which something appears.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Presence {
    pub choice: VarId,
    pub lines: Vec<i128>,
    /// Where the choice itself is made, if that is in a branch of the same series.
    pub outer: Option<Box<Presence>>,
}

/// A variable has one value per repetition of its series, and stores 0 where it is not present.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    pub series: SeriesId,
    pub presence: Option<Presence>,
    /// Declared as `name[length]`.
    pub is_array: bool,
    /// Its values pass the signed 64-bit range.
    pub is_unsigned: bool,
    /// A string that takes the rest of its line, spaces included.
    pub is_line: bool,
    /// Set for the position of a string in the list that it comes from, which is not written in the input.
    pub found: Option<Expr>,
    /// A string that spells an integer.
    pub is_big: bool,
    /// It counts what `until` or `...` reads, and is not written in the input.
    pub is_count: bool,
    /// Set for the choice of an `if`, which is 1 where this holds.
    pub condition: Option<Test>,
    /// The blocks round its declaration, the outermost first, each by its place in the layout's text.
    pub block: Vec<usize>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    /// Held as the value times 10^places.
    Real {
        places: u32,
        /// Whether it is written without trailing zeros.
        is_short: bool,
    },
    /// A string from a fixed, sorted list, held as its place in the list.
    Word {
        words: Vec<String>,
    },
    /// The characters of a string, held as their codes.
    Character {
        length: VarId,
    },
    /// The length of a string; not written in the input.
    Length,
    /// Which line of a `one of` was taken, from 0.
    Choice {
        literals: Vec<String>,
    },
    /// The characters of a string that turned out to be a word. [`Model::ids`] leaves it out.
    Unused,
}

#[derive(Clone, Debug)]
pub enum Node {
    Line(Line),
    Repeat {
        series: SeriesId,
        body: Vec<Node>,
        until: Option<Until>,
    },
    /// Any two lines differ in a literal.
    OneOf {
        choice: VarId,
        lines: Vec<Line>,
    },
    /// The branch of `else` comes first, so that the choice's value is an index.
    If {
        choice: VarId,
        branches: [Vec<Node>; 2],
    },
    /// By its place in [`Model::actions`].
    Let(usize),
}

/// What ends a `repeat` whose count is not in the input.
#[derive(Clone, Debug)]
pub enum Until {
    End,
    /// It has only literals.
    Line(Line),
}

#[derive(Clone, Debug)]
pub struct Line {
    pub items: Vec<Item>,
    /// The line as it stands in the layout.
    pub text: String,
    /// Its last item is an array that takes the rest of the line.
    pub is_open_ended: bool,
    /// In a `one of`, the literals that tell it from the other lines, each with its place.
    pub marks: Vec<(usize, String)>,
    /// Its place in [`Model::actions`].
    pub action: usize,
}

#[derive(Clone, Debug)]
pub enum Item {
    Literal(String),
    /// One token: a number, a word, or (for a character variable) a whole string.
    Token(VarId),
    /// One such token for each repetition of the series.
    Tokens(SeriesId, VarId),
    /// One token of each variable for each repetition.
    Tuples(SeriesId, Vec<VarId>),
}

impl Item {
    pub fn variables(&self) -> &[VarId] {
        match self {
            Item::Literal(_) => &[],
            Item::Token(var) | Item::Tokens(_, var) => std::slice::from_ref(var),
            Item::Tuples(_, variables) => variables,
        }
    }

    /// Set if it repeats.
    pub fn series(&self) -> Option<SeriesId> {
        match self {
            Item::Literal(_) | Item::Token(_) => None,
            Item::Tokens(series, _) | Item::Tuples(series, _) => Some(*series),
        }
    }
}

/// The variables, series and lines of a layout.
#[derive(Clone, Debug)]
pub struct Model {
    pub variables: Vec<Variable>,
    /// A parent comes before its children.
    pub series: Vec<Series>,
    pub nodes: Vec<Node>,
    pub states: Vec<StateVariable>,
    /// One for each line, `let` and `if`, in the order of the layout.
    pub actions: Vec<Action>,
}

impl Node {
    /// The lines that it is, or chooses from.
    pub fn lines(&self) -> &[Line] {
        match self {
            Node::Line(line) => std::slice::from_ref(line),
            Node::OneOf { lines, .. } => lines,
            Node::Repeat { .. } | Node::If { .. } | Node::Let(_) => &[],
        }
    }

    pub fn blocks(&self) -> &[Vec<Node>] {
        match self {
            Node::Repeat { body, .. } => std::slice::from_ref(body),
            Node::If { branches, .. } => branches,
            Node::Line(_) | Node::OneOf { .. } | Node::Let(_) => &[],
        }
    }
}

impl Line {
    /// Its literals, which for a sentinel are all of it.
    pub fn literals(&self) -> Vec<&str> {
        let literals = self.items.iter().filter_map(|item| match item {
            Item::Literal(literal) => Some(literal.as_str()),
            _ => None,
        });
        literals.collect()
    }
}

impl Presence {
    /// It and those round it.
    pub fn levels(&self) -> impl Iterator<Item = &Presence> {
        std::iter::successors(Some(self), |level| level.outer.as_deref())
    }

    pub fn tests(&self) -> Vec<Test> {
        let test = |level: &Self| Test::In(Expr::Value(level.choice), level.lines.clone());
        self.levels().map(test).collect()
    }

    pub fn test(&self) -> Test {
        Test::all(self.tests())
    }
}

impl Series {
    /// The length of a run, wherever it stands.
    pub fn extent(&self) -> Expr {
        match &self.presence {
            Some(presence) => presence
                .test()
                .indicator()
                .with(Op::Multiply, self.count.clone()),
            None => self.count.clone(),
        }
    }
}

impl Variable {
    /// What is taken from a value to store it in an `i64`, keeping the order.
    pub fn bias(&self) -> i128 {
        if self.is_unsigned { 1 << 63 } else { 0 }
    }

    /// The name by which a constraint speaks of one of its values.
    pub fn title(&self) -> String {
        match self.kind {
            Kind::Character { .. } => format!("{}[i]", self.name),
            Kind::Length => format!("len({})", self.name),
            Kind::Choice { .. } if self.condition.is_some() => "the branch".to_owned(),
            Kind::Choice { .. } => "the kind of line".to_owned(),
            _ if self.is_array => format!("{}[i]", self.name),
            _ => self.name.clone(),
        }
    }

    /// A value as a constraint would spell it.
    pub fn show(&self, value: i128) -> String {
        let listed = |list: &[String]| {
            let word = usize::try_from(value)
                .ok()
                .and_then(|place| list.get(place));
            word.map_or_else(|| value.to_string(), |word| format!("\"{word}\""))
        };
        match &self.kind {
            Kind::Real { places, .. } => Number {
                digits: value,
                places: *places,
            }
            .to_string(),
            Kind::Word { words: list } | Kind::Choice { literals: list } => listed(list),
            Kind::Character { .. } => format!("\"{}\"", [value as u8].escape_ascii()),
            Kind::Integer | Kind::Length | Kind::Unused => value.to_string(),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Integer | Kind::Real { .. })
    }
}

impl Model {
    pub fn var(&self, var: VarId) -> &Variable {
        &self.variables[var.0]
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = VarId> + '_ {
        (0..self.variables.len())
            .map(VarId)
            .filter(|&var| self.var(var).kind != Kind::Unused)
    }

    /// The variable with this name; for a string, its characters.
    pub fn named(&self, name: &str) -> Option<VarId> {
        self.ids()
            .rfind(|&var| !name.is_empty() && self.var(var).name == name)
    }

    /// All variables with this name, which several blocks may use.
    pub fn declarations<'a>(&'a self, name: &'a str) -> impl Iterator<Item = VarId> + 'a {
        self.ids().filter(move |&var| {
            !name.is_empty() && self.var(var).name == name && self.var(var).kind != Kind::Length
        })
    }

    /// Every node at any depth, in the order of the layout but for `else`, which comes first.
    pub fn all_nodes(&self) -> Vec<&Node> {
        let (mut all, mut waiting) = (Vec::new(), Vec::from_iter(self.nodes.iter().rev()));
        while let Some(node) = waiting.pop() {
            waiting.extend(node.blocks().iter().flatten().rev());
            all.push(node);
        }
        all
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.all_nodes().into_iter().flat_map(Node::lines)
    }

    /// Whether a variable stands in every repetition of its series, if only by being on all lines of a `one of`.
    pub(crate) fn is_everywhere(&self, var: VarId) -> bool {
        let is_all = |level: &Presence| matches!(&self.var(level.choice).kind, Kind::Choice { literals } if literals.len() == level.lines.len());
        self.var(var)
            .presence
            .iter()
            .flat_map(Presence::levels)
            .all(is_all)
    }

    /// The variable that counts a series and is not written in the input.
    pub fn counter(&self, series: SeriesId) -> Option<VarId> {
        match self.series[series.0].count {
            Expr::Value(var) if self.var(var).is_count => Some(var),
            _ => None,
        }
    }

    /// The length of the series that `var` repeats in.
    pub fn count_of(&self, var: VarId) -> &Expr {
        &self.series[self.var(var).series.0].count
    }

    /// The variable that holds a string's position in its list.
    pub fn position_of(&self, string: VarId) -> Option<VarId> {
        self.ids().find(|&var| self.string_at(var) == Some(string))
    }

    /// The string whose position in a list `var` holds.
    pub fn string_at(&self, var: VarId) -> Option<VarId> {
        match &self.var(var).found {
            Some(Expr::Find(key, _)) => key.as_expr().variable(),
            _ => None,
        }
    }

    /// The length of a string; any other variable stands for itself.
    pub fn holder(&self, var: VarId) -> VarId {
        match self.var(var).kind {
            Kind::Character { length } => length,
            _ => var,
        }
    }

    pub fn parent(&self, series: SeriesId) -> SeriesId {
        self.series[series.0].parent
    }

    /// `series`, its parent and so on, without the root.
    pub fn lineage(&self, series: SeriesId) -> impl Iterator<Item = SeriesId> + '_ {
        std::iter::successors(Some(series), |&series| Some(self.parent(series)))
            .take_while(|&series| series != SeriesId::ROOT)
    }

    /// Whether `inner` is `outer` or lies within it.
    pub fn encloses(&self, outer: SeriesId, inner: SeriesId) -> bool {
        outer == SeriesId::ROOT || self.lineage(inner).any(|series| series == outer)
    }

    /// The series in whose repetitions the parts of `expr` have their values.
    pub fn homes(&self, expr: &Expr) -> Vec<SeriesId> {
        let mut homes = Vec::new();
        expr.walk(&mut |part| {
            match part {
                Expr::Value(var) => homes.push(self.var(*var).series),
                Expr::At(var, _) => homes.push(self.parent(self.var(*var).series)),
                Expr::Repetition(series) => homes.push(*series),
                Expr::Total(total) => homes.push(total.scope),
                Expr::Cell(var, ..) => homes.push(self.parent(self.parent(self.var(*var).series))),
                _ => {}
            }
            !matches!(part, Expr::Total(_))
        });
        homes
    }

    /// The innermost of [`Model::homes`].
    pub fn home(&self, expr: &Expr) -> SeriesId {
        self.homes(expr).into_iter().max().unwrap_or(SeriesId::ROOT)
    }

    /// Whether `expr` has one value throughout a run of `series`.
    pub fn is_steady(&self, expr: &Expr, series: SeriesId) -> bool {
        if series == SeriesId::ROOT {
            return expr.constant().is_some();
        }
        !self
            .homes(expr)
            .into_iter()
            .any(|home| self.encloses(series, home))
    }

    /// Whether the guards let through every repetition in which `var` is present.
    pub fn covers(&self, guards: &[Test], var: VarId) -> bool {
        let variable = self.var(var);
        self.pass_within(guards, variable.series, variable.presence.as_ref())
    }

    /// Whether the guards hold in every repetition of `series` that has the presence.
    pub(crate) fn pass_within(
        &self,
        guards: &[Test],
        series: SeriesId,
        presence: Option<&Presence>,
    ) -> bool {
        let around = self
            .lineage(series)
            .filter_map(|series| self.series[series.0].presence.as_ref());
        let presences: Vec<_> = around.chain(presence).flat_map(Presence::levels).collect();
        guards.iter().all(|guard| {
            presences.iter().any(|presence| {
                matches!(guard, Test::In(Expr::Value(choice), lines)
                    if *choice == presence.choice
                        && presence.lines.iter().all(|line| lines.contains(line)))
            })
        })
    }
}
