//! One source that holds many mutants, each behind a switch that is read when the program starts.
//!
//! A site becomes a choice between its mutated copies and its original, within which the combining goes
//! on. Each copy has lines of its own, so that a compiler's complaint points at one mutant.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::{Dialect, Mutant, Site};

/// The environment variable with a `1` or a `0` for each mutant.
pub(crate) const SELECTOR: &str = "CAIRN_MUTANTS";

pub(crate) struct Combined {
    pub text: String,
    /// Where in `text` each mutant's copy and each mutant's site are.
    copies: Vec<(usize, Range<usize>)>,
    sites: Vec<(usize, Range<usize>)>,
}

struct Combiner<'a> {
    source: &'a str,
    dialect: Dialect,
    /// Outer sites first.
    pending: std::iter::Peekable<std::vec::IntoIter<(usize, &'a Mutant, Range<usize>)>>,
    combined: Combined,
}

impl Combined {
    /// Combines the `chosen` ones of `mutants`. A mutant's switch is its index in `mutants`.
    pub fn new(source: &str, dialect: Dialect, mutants: &[Mutant], chosen: &[usize]) -> Self {
        let sited = |&index: &usize| {
            let mutant: &Mutant = &mutants[index];
            Some((index, mutant, mutant.site.range()?.clone()))
        };
        let mut pending: Vec<_> = chosen.iter().filter_map(sited).collect();
        pending.sort_by_key(|(_, mutant, site)| {
            let is_inner = matches!(mutant.site, Site::Expression(_));
            (site.start, Reverse(site.end), is_inner)
        });
        let (opening, closing) = switch_reader(dialect, mutants.len(), chosen);
        let start = preamble_length(source, dialect);
        let mut combiner = Combiner {
            source,
            dialect,
            pending: pending.into_iter().peekable(),
            combined: Self {
                text: [&source[..start], &opening].concat(),
                copies: Vec::new(),
                sites: Vec::new(),
            },
        };
        combiner.combine_range(start..source.len());
        combiner.combined.text += &closing;
        combiner.combined
    }

    /// The mutants at which a compiler's errors point.
    pub fn blamed_by(&self, message: &str) -> BTreeSet<usize> {
        let line_ends: Vec<_> = self.text.match_indices('\n').map(|it| it.0).collect();
        let mut blamed = BTreeSet::new();
        for number in message.lines().filter_map(line_of_error) {
            let Some(&end) = line_ends.get(number.wrapping_sub(1)) else {
                continue;
            };
            let start = self.text[..end].rfind('\n').map_or(0, |at| at + 1);
            let touches = |place: &Range<usize>| place.start <= end && start < place.end;
            let copies = self.copies.iter().filter(|(_, place)| touches(place));
            let sites = self.sites.iter().filter(|(_, place)| touches(place));
            let innermost = sites.clone().map(|(_, place)| place.len()).min();
            let sites = sites.filter(|(_, place)| Some(place.len()) == innermost);
            if copies.clone().next().is_some() {
                blamed.extend(copies.map(|it| it.0));
            } else {
                blamed.extend(sites.map(|it| it.0));
            }
        }
        blamed
    }
}

/// Reads `main.c:12:5: error`, `Main.java:12: error` and `File "main.py", line 12`.
fn line_of_error(line: &str) -> Option<usize> {
    if let Some((_, number)) = line.split_once("\", line ") {
        return number.trim().parse().ok();
    }
    let is_error = line.contains("error") || line.contains("required from here");
    let mut parts = line.split(':');
    let is_in_header = parts.next()?.starts_with('/');
    parts
        .next()?
        .parse()
        .ok()
        .filter(|_| is_error && !is_in_header)
}

impl Combiner<'_> {
    fn combine_range(&mut self, range: Range<usize>) {
        let mut done = range.start;
        while let Some(first) = self.pending.next_if(|(_, _, site)| site.start < range.end) {
            let (kind, site) = (&first.1.site, first.2.clone());
            let mut here = vec![(first.0, first.1)];
            while let Some((index, mutant, _)) = self.pending.next_if(|it| it.1.site == *kind) {
                here.push((index, mutant));
            }
            self.combined.text += &self.source[done..site.start];
            self.combine_site(&site, matches!(kind, Site::Statement(_)), &here);
            done = site.end;
        }
        self.combined.text += &self.source[done..range.end];
    }

    fn combine_site(&mut self, site: &Range<usize>, is_statement: bool, here: &[(usize, &Mutant)]) {
        let start = self.combined.text.len();
        let line = self.source[..site.start].rsplit('\n').next();
        let (open, otherwise, close) = frame(self.dialect, is_statement);
        self.combined.text += open;
        for &(index, mutant) in here {
            let copy = mutant.apply_within(self.source, site);
            let from = self.combined.text.len();
            self.combined.text += &choice(self.dialect, is_statement, index, &copy);
            self.combined
                .copies
                .push((index, from..self.combined.text.len()));
            self.combined.text += "\n";
            if self.dialect == Dialect::Python && is_statement {
                self.combined.text += &format!("{}el", line.unwrap_or_default());
            }
        }
        self.combined.text += otherwise;
        self.combine_range(site.clone());
        self.combined.text += close;
        let written = start..self.combined.text.len();
        let sites = here.iter().map(|&(index, _)| (index, written.clone()));
        self.combined.sites.extend(sites);
    }
}

/// What stands before a site's copies, before its original, and after it.
fn frame(dialect: Dialect, is_statement: bool) -> (&'static str, &'static str, &'static str) {
    match (dialect, is_statement) {
        // After the `el` that follows each copy.
        (Dialect::Python, true) => ("", "se: ", ""),
        (_, true) => ("{\n", "{", "}}"),
        (Dialect::Rust, false) => ("(\n", "{", "})"),
        (_, false) => ("(\n", "(", "))"),
    }
}

fn choice(dialect: Dialect, is_statement: bool, index: usize, copy: &str) -> String {
    let switch = match dialect {
        Dialect::C | Dialect::Cpp => format!("__builtin_expect(cairn_on[{index}], 0)"),
        Dialect::Rust => format!("crate::cairn_on({index})"),
        Dialect::Java => format!("CairnMutants.ON{index}"),
        Dialect::Python => format!("cairn_on{index}"),
    };
    match (dialect, is_statement) {
        (Dialect::Python, true) => format!("if {switch}: {copy}"),
        (Dialect::Python, false) => format!("({copy}) if {switch} else"),
        (Dialect::Rust, _) => format!("if {switch} {{ {copy} }} else"),
        (_, true) => format!("if ({switch}) {{ {copy} }} else"),
        (_, false) => format!("{switch} ? ({copy}) :"),
    }
}

/// The code that reads the switches: what goes before the source, and what after it.
fn switch_reader(dialect: Dialect, count: usize, chosen: &[usize]) -> (String, String) {
    let each = |line: &dyn Fn(&usize) -> String| chosen.iter().map(line).collect::<String>();
    match dialect {
        // No header is included, as its names could clash with the program's.
        Dialect::C | Dialect::Cpp => {
            let opening = format!(
                "static long cairn_on[{count} + 1];
                extern char *cairn_getenv(const char *) __asm__(\"getenv\");
                __attribute__((constructor(101))) static void cairn_select(void) {{
                    const char *on = cairn_getenv(\"{SELECTOR}\");
                    for (int i = 0; i < {count}; i++) cairn_on[i] = on[i] == '1';
                }}\n"
            );
            (opening, String::new())
        }
        Dialect::Rust => {
            let closing = format!(
                "\n#[inline(always)] fn cairn_on(index: usize) -> bool {{
                    use std::sync::atomic::{{AtomicU8, Ordering::Relaxed}};
                    const UNREAD: AtomicU8 = AtomicU8::new(0);
                    static ON: [AtomicU8; {count}] = [UNREAD; {count}];
                    #[cold] fn read(index: usize) -> bool {{
                        let switch = std::env::var(\"{SELECTOR}\").unwrap().as_bytes()[index];
                        ON[index].store(switch, Relaxed);
                        switch == b'1'
                    }}
                    let switch = ON[index].load(Relaxed);
                    switch != b'0' && (switch == b'1' || read(index))
                }}\n"
            );
            (String::new(), closing)
        }
        Dialect::Java => {
            let switches =
                each(&|i| format!("static final boolean ON{i} = ON.charAt({i}) == '1';"));
            let read = format!("static final String ON = System.getenv(\"{SELECTOR}\");");
            let closing = format!("\nfinal class CairnMutants {{ {read} {switches} }}\n");
            (String::new(), closing)
        }
        Dialect::Python => {
            let switches = each(&|i| format!("; cairn_on{i} = cairn_on[{i}] == '1'"));
            let read = format!("cairn_on = __import__('os').environ['{SELECTOR}']");
            (format!("{read}{switches}\n"), String::new())
        }
    }
}

/// Python lets nothing come before an import from `__future__`.
fn preamble_length(source: &str, dialect: Dialect) -> usize {
    let import = source.rfind("from __future__");
    let import = import.filter(|_| dialect == Dialect::Python);
    import.map_or(0, |at| {
        source[at..].find('\n').map_or(0, |length| at + length + 1)
    })
}
