//! Lists every single case of a layout that has cases, and packs them into few inputs.

use std::collections::HashMap;

use cairn_spec::{Expr, Fragment, Input, Model, Node, SeriesId, SpecError, VarId};

use crate::generator::Generator;

/// The block that repeats, and the variable that counts it.
#[derive(Clone, Copy)]
struct Cases {
    count: VarId,
    series: SeriesId,
}

impl Generator {
    /// Inputs that hold every case once, the smallest first, each input as many as it may. An error if
    /// there are more than `most` cases.
    pub fn packed(&self, most: usize) -> Result<Vec<Input>, SpecError> {
        let (model, cases) = (self.spec.model(), self.cases_to_pack()?);
        let name = &model.var(cases.count).name;
        let alone = self
            .spec
            .narrow(&[Fragment::new(usize::MAX, format!("{name} = 1"))]);
        let alone = alone.map_err(|_| {
            SpecError::new(format!("`pack` needs `{name} = 1` to be allowed"))
                .help("cases are listed one by one, and then packed")
        })?;
        let singles = Generator::new(&alone, self.version).exhaustive(most)?;

        // Only cases that agree in all that stands outside the block can share an input.
        let (mut groups, mut positions) = (Vec::<Vec<&Input>>::new(), HashMap::new());
        for single in &singles {
            let position =
                *(positions.entry(cases.join(model, single, &[]))).or_insert_with(|| {
                    groups.push(Vec::new());
                    groups.len() - 1
                });
            groups[position].push(single);
        }
        let mut packed = Vec::new();
        for mut rest in groups.iter().map(Vec::as_slice) {
            while let Some(&first) = rest.first() {
                let join = |count: usize| cases.join(model, first, &rest[..count]);
                let count = greatest(rest.len(), |count| self.spec.satisfied_by(&join(count)));
                packed.push(join(count));
                rest = &rest[count..];
            }
        }
        Ok(packed)
    }

    /// The last block at the top of the layout, if its count bears on nothing else.
    fn cases_to_pack(&self) -> Result<Cases, SpecError> {
        let model = self.spec.model();
        let block = |node: &Node| match *node {
            Node::Repeat { series, .. } => match model.series[series.0].count {
                Expr::Value(count) => Some(Cases { count, series }),
                _ => None,
            },
            _ => None,
        };
        let Some(cases) = model.nodes.iter().rev().find_map(block) else {
            return Err(SpecError::new("`pack` needs a layout with cases")
                .help("that is a block such as `repeat t:`; otherwise remove `pack`"));
        };
        let Cases { count, series } = cases;
        let name = &model.var(count).name;
        let mut lengths = model.series.iter().enumerate();
        let length = lengths.find(|(id, it)| *id != series.0 && it.count.mentions(count));
        let mut rules = self.spec.rules().iter();
        let rule = rules.find(|it| it.variables().contains(&count) && it.variables().len() > 1);
        match length.map(|it| it.1.span).or(rule.map(|it| it.span)) {
            None => Ok(cases),
            Some(span) => Err(SpecError::at(
                span,
                format!("the cases cannot be packed, since `{name}` does more than count them"),
            )
            .help("remove `pack`")),
        }
    }
}

impl Cases {
    /// What `frame` has outside the block, round the one case of each of `singles`.
    fn join(self, model: &Model, frame: &Input, singles: &[&Input]) -> Input {
        let mut joined = Input::blank(model);
        let sources = |series| match model.encloses(self.series, series) {
            true => singles,
            false => std::slice::from_ref(&frame),
        };
        joined.push_run(self.series, singles.len());
        for series in (1..model.series.len()).map(SeriesId) {
            for source in sources(series).iter().filter(|_| series != self.series) {
                for parent in 0..source.run_count(series) {
                    joined.push_run(series, source.run(series, parent).len());
                }
            }
        }
        for var in (0..model.variables.len()).map(VarId) {
            for source in sources(model.var(var).series) {
                joined.stored_mut(var).extend(&source.column(var).stored);
            }
        }
        joined.stored_mut(self.count)[0] += singles.len() as i64 - 1;
        joined
    }
}

/// A number from 1 to `most` that `fits`, and after which the next does not. 1 is known to fit.
fn greatest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    // Doubling first keeps the work in proportion to the result.
    let (mut good, mut bad) = (1, most + 1);
    while good + 1 < bad {
        let next = (2 * good).min(good.midpoint(bad));
        if fits(next) {
            good = next;
        } else {
            bad = next;
        }
    }
    good
}
