//! Translates rules into the statements that check them.

use cairn_spec::{
    Demand, Expr, Graph, GraphProperty, Pairs, PlaneProperty, Points, Region, Relation, Rest, Rule,
    SeriesId, VarId,
};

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
                Demand::Test(_) | Demand::State(_) => {}
                Demand::Distinct(members) => {
                    code.block(head, |code| self.distinct(code, rule, members));
                }
                Demand::Graph(graph) => code.block(head, |code| self.graph(code, rule, graph)),
                Demand::Pairs(pairs) => code.block(head, |code| self.pairs(code, rule, pairs)),
                Demand::Points(points) => code.block(head, |code| self.points(code, rule, points)),
                Demand::Brackets(var) => code.block(head, |code| {
                    let test = format!("brackets_match({}.text())", self.names.variable(*var));
                    code.line(self.require(self.model.parent(rule.series), &test, rule));
                }),
                Demand::Region(region) => code.block(head, |code| self.region(code, rule, region)),
            }
        }
        self.check_state(code, rules);
    }

    pub fn require(&self, series: SeriesId, test: &str, rule: &Rule) -> String {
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
        let arguments: Vec<_> = graph.arguments.iter().map(|it| self.expr(it)).collect();
        let arguments = arguments.join(", ");
        let test = match graph.property {
            GraphProperty::Tree => "graph.is_tree()".to_owned(),
            GraphProperty::Simple => "graph.is_simple()".to_owned(),
            GraphProperty::Connected => "graph.is_connected()".to_owned(),
            GraphProperty::Acyclic => "graph.is_acyclic()".to_owned(),
            GraphProperty::Forest => "!has_cycle(graph, false)".to_owned(),
            GraphProperty::Bipartite => "!has_cycle(graph, true)".to_owned(),
            GraphProperty::StronglyConnected => "is_strongly_connected(graph)".to_owned(),
            GraphProperty::Reaches => format!("has_path(graph, {arguments}, true)"),
            GraphProperty::Joins => format!("has_path(graph, {arguments}, false)"),
            GraphProperty::Degree(side, Relation::AtMost) => {
                format!("has_degrees(graph, {}, 0, {arguments})", side as u8)
            }
            GraphProperty::Degree(side, _) => {
                format!("has_degrees(graph, {}, {arguments}, ENDLESS)", side as u8)
            }
        };
        code.line(format!("Graph graph{{{first}, {last}}};"));
        self.whole_run(code, rule, &format!("graph.add({from}, {to});"), &test);
    }

    /// Gathers the run and tests it, unless it stands on a line or in a branch that was not taken.
    fn whole_run(&mut self, code: &mut Code, rule: &Rule, gathering: &str, test: &str) {
        let is_present = match &self.model.series[rule.series.0].presence {
            Some(presence) => self.test(&presence.test()),
            None => "true".to_owned(),
        };
        code.block(format!("if (applies({is_present}))"), |code| {
            self.gather(code, rule, gathering);
            code.line(self.require(self.model.parent(rule.series), test, rule));
        });
    }

    fn points(&mut self, code: &mut Code, rule: &Rule, points: &Points) {
        let [x, y] = [points.x, points.y].map(|var| self.names.variable(var).to_owned());
        let test = match points.property {
            PlaneProperty::Convex => "is_convex(points)",
            PlaneProperty::SimplePolygon => "is_simple_polygon(points)",
            PlaneProperty::NoThreeCollinear => "!has_three_collinear(points)",
            PlaneProperty::Clockwise => "direction(points) < 0",
            PlaneProperty::Counterclockwise => "direction(points) > 0",
        };
        code.line("Points points;");
        self.whole_run(
            code,
            rule,
            &format!("points.emplace_back({x}.stored(), {y}.stored());"),
            test,
        );
    }

    fn region(&mut self, code: &mut Code, rule: &Rule, region: &Region) {
        let [open, marked] =
            [&region.open, &region.marked].map(|it| literal(&String::from_utf8_lossy(it)));
        let gathering = format!(
            "rows.push_back({}.text());",
            self.names.variable(region.cells)
        );
        code.line("std::vector<std::string> rows;");
        self.whole_run(
            code,
            rule,
            &gathering,
            &format!("are_joined(std::move(rows), {open}, {marked})"),
        );
    }

    fn pairs(&mut self, code: &mut Code, rule: &Rule, pairs: &Pairs) {
        let (ends, test) = match &pairs.rest {
            Rest::Test => return self.each_pair(code, rule, pairs),
            Rest::Beside(beside) => {
                let gathering = self.gathering("others", &beside.other_keys, &beside.other);
                let other = self.names.series(pairs.other);
                code.line("std::vector<Keyed> others;");
                code.line(format!(
                    "EACH({other}) {{ other = {other}.position(); {gathering} }}"
                ));
                (beside.own.clone(), "are_beside(items, std::move(others))")
            }
            // Equal keys alone are a conflict if all intervals are the same point.
            Rest::Nothing => ([0, 0].map(Expr::Const), "are_apart(std::move(items))"),
            Rest::Apart(from, to) => ([from, to].map(Expr::clone), "are_apart(std::move(items))"),
            Rest::Skew(x, y) => ([x, y].map(Expr::clone), "are_skew(items)"),
        };
        let gathering = self.gathering("items", &pairs.keys, &ends);
        code.line("std::vector<Keyed> items;");
        self.whole_run(code, rule, &gathering, test);
    }

    /// Appends the keys and two numbers to a list, unless one of them is not there.
    fn gathering(&mut self, list: &str, keys: &[Expr], ends: &[Expr; 2]) -> String {
        let [first, second] = ends.each_ref().map(|it| self.expr(it));
        let key = |key| format!("Number({})", self.expr(key));
        let keys = Vec::from_iter(keys.iter().map(key)).join(", ");
        format!(
            "{{ Keyed item{{{{{keys}}}, {first}, {second}}}; if (applies(true)) {list}.push_back(item); }}"
        )
    }

    fn each_pair(&mut self, code: &mut Code, rule: &Rule, pairs: &Pairs) {
        let [own, other] = [rule.series, pairs.other].map(|it| self.names.series(it).to_owned());
        let note = format!("others.push_back({other}.position());");
        code.line("std::vector<Number> others;");
        let mut test = self.test(&pairs.test);
        if pairs.other == rule.series {
            self.gather(code, rule, &note);
            test = format!("other == {own}.position() || {test}");
        } else {
            code.line(format!("EACH({other}) {note}"));
        }
        let require = self.require(rule.series, &test, rule);
        self.gather(
            code,
            rule,
            &format!("for (Number position : others) {{ other = position; {require} }}"),
        );
    }
}
