//! Translates rules into the statements that check them.

use cairn_spec::{Demand, Graph, Rule, SeriesId, VarId};

use super::expression::Translator;
use crate::code::{Code, literal};

impl Translator<'_> {
    /// One pass over each series checks all its comparisons. Structure comes last, so that it
    /// meets only values that are in range.
    pub fn check(&mut self, code: &mut Code, rules: &[Rule]) {
        for series in (0..self.model.series.len()).map(SeriesId) {
            let own = rules.iter().filter(|rule| rule.series == series);
            let lines: Vec<_> = own.filter_map(|rule| self.comparison(rule)).collect();
            let write = |code: &mut Code| lines.iter().for_each(|line| code.line(line));
            match series == SeriesId::ROOT || lines.is_empty() {
                true => write(code),
                false => code.block(self.loops(SeriesId::ROOT, series), write),
            }
        }
        for rule in rules {
            let head = self.loops(SeriesId::ROOT, self.model.parent(rule.series));
            match &rule.demand {
                Demand::Test(_) => {}
                Demand::Distinct(members) => {
                    code.block(head, |code| self.distinct(code, rule, members));
                }
                Demand::Graph(graph) => code.block(head, |code| self.graph(code, rule, graph)),
            }
        }
    }

    fn require(&self, series: SeriesId, test: &str, rule: &Rule) -> String {
        let series = self.names.series(series);
        format!("require({series}, {test}, {});", literal(&rule.text))
    }

    fn comparison(&mut self, rule: &Rule) -> Option<String> {
        let test = self.test(rule.test()?);
        let statement = self.require(rule.series, &test, rule);
        Some(self.guarded(&rule.guards, &statement))
    }

    /// Carries out `statement` wherever the rule applies in the current run.
    fn gather(&mut self, code: &mut Code, rule: &Rule, statement: &str) {
        let statement = self.guarded(&rule.guards, statement);
        let series = self.names.series(rule.series);
        code.line(format!("EACH({series}) {statement}"));
    }

    fn distinct(&mut self, code: &mut Code, rule: &Rule, members: &[VarId]) {
        let part = |&var: &VarId| {
            let name = self.names.variable(var);
            match self.model.var(var).series == rule.series {
                true => ("uint64_t", format!("{name}.stored()")),
                false => ("std::string", format!("{name}.text()")),
            }
        };
        let (types, values): (Vec<_>, Vec<_>) = members.iter().map(part).unzip();
        let (types, values) = (types.join(", "), values.join(", "));
        code.line(format!("std::vector<std::tuple<{types}>> keys;"));
        self.gather(code, rule, &format!("keys.emplace_back({values});"));
        let parent = self.model.parent(rule.series);
        code.line(self.require(parent, "are_distinct(std::move(keys))", rule));
    }

    fn graph(&mut self, code: &mut Code, rule: &Rule, graph: &Graph) {
        let [first, last] = [&graph.first, &graph.last].map(|bound| self.expr(bound));
        let [from, to] = [graph.from, graph.to].map(|end| self.names.variable(end).to_owned());
        let is_present = match &self.model.series[rule.series.0].presence {
            Some(presence) => self.test(&presence.test()),
            None => "true".to_owned(),
        };
        code.line(format!("Graph graph{{{first}, {last}}};"));
        code.block(format!("if (applies({is_present}))"), |code| {
            self.gather(code, rule, &format!("graph.add({from}, {to});"));
            let test = format!("graph.is_{:?}()", graph.property).to_lowercase();
            code.line(self.require(self.model.parent(rule.series), &test, rule));
        });
    }
}
