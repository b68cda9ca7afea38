//! The tests of a Polygon package. A test is in one group there, so a subtask that contains
//! another depends on it, and a test that is shared in any other way is repeated.

use std::collections::BTreeSet;

use cairn_problem::{Diagnostic, Scoring, Test};

use crate::export::groups::Group;
use crate::export::{Export, Exporter};
use crate::polygon_xml::{
    COMPLETE_GROUP, Dependencies, Dependency, EACH_TEST, Groups, TestGroup, TestXml, Tests, Testset,
};

pub(super) fn add(exporter: &Exporter, export: &mut Export) -> Result<Testset, Diagnostic> {
    let groups = exporter.groups()?;
    let (mut listed, declared) = distribute(&groups);
    let placed: BTreeSet<usize> = listed.iter().map(|(index, _)| *index).collect();
    if listed.len() > placed.len() {
        let repeats = listed.len() - placed.len();
        export.lose(format!(
            "tests that subtasks share are repeated ({repeats} more), which Polygon must be set to allow"
        ));
    }
    let rest = (0..exporter.tests.len()).filter(|index| !placed.contains(index));
    listed.extend(rest.map(|index| (index, TestXml::default())));

    let has_secrets = exporter
        .problem
        .hidden
        .as_ref()
        .is_some_and(|it| !it.is_empty());
    if has_secrets && exporter.tests.iter().any(Test::is_sample) {
        export
            .lose("the samples are ordinary tests, because Polygon would show their hidden values");
    }
    let mut shown = BTreeSet::new();
    for (index, test) in &mut listed {
        let is_sample = exporter.tests[*index].is_sample() && !has_secrets && shown.insert(*index);
        // Some readers take `sample="false"` for a sample, so that is never written.
        test.sample = is_sample.then_some(true);
    }
    listed.sort_by_key(|(index, test)| test.sample.map_or(usize::MAX, |_| *index));

    let width = listed.len().to_string().len().max(2);
    for (number, (index, test)) in (1..).zip(&mut listed) {
        let (own, input): (&Test, _) = (&exporter.tests[*index], format!("tests/{number:0width$}"));
        export.package.add_test(input.clone(), input + ".a", own);
        test.method = Some("manual".to_owned());
        test.description = Some(own.name.clone());
    }
    let limits = exporter.problem.limits;
    Ok(Testset {
        name: "tests".to_owned(),
        time_limit: limits.time.as_micros().div_ceil(1000) as u64,
        memory_limit: export.whole_mib("memory", limits.memory) << 20,
        test_count: listed.len(),
        input_path_pattern: format!("tests/%0{width}d"),
        answer_path_pattern: format!("tests/%0{width}d.a"),
        tests: Tests {
            test: listed.into_iter().map(|(_, test)| test).collect(),
        },
        groups: (!declared.is_empty()).then_some(Groups { group: declared }),
    })
}

/// Each group's own tests, by their indices, and the groups as Polygon declares them.
fn distribute(groups: &[Group]) -> (Vec<(usize, TestXml)>, Vec<TestGroup>) {
    let (mut listed, mut declared) = (Vec::new(), Vec::new());
    for (number, group) in groups.iter().enumerate() {
        let is_contained = |other: &&Group| {
            (group.scoring, other.scoring) == (Scoring::Min, Scoring::Min)
                && (other.tests.iter()).all(|test| group.tests.binary_search(test).is_ok())
        };
        let contained: Vec<_> = groups[..number].iter().filter(is_contained).collect();
        let covered: BTreeSet<_> = contained.iter().flat_map(|other| &other.tests).collect();
        let mut own: Vec<_> = group
            .tests
            .iter()
            .filter(|it| !covered.contains(it))
            .collect();
        if own.is_empty() {
            own.extend(group.tests.last());
        }
        for (place, &index) in own.into_iter().enumerate() {
            // A complete group is worth the sum of its tests.
            let carries_points = place == 0 || group.scoring == Scoring::Sum;
            let test = TestXml {
                group: Some(group.name.clone()),
                points: Some(if carries_points { group.worth() } else { 0.0 }),
                ..TestXml::default()
            };
            listed.push((index, test));
        }
        declared.push(declare(group, &contained));
    }
    (listed, declared)
}

fn declare(group: &Group, contained: &[&Group]) -> TestGroup {
    let (points_policy, feedback_policy) = match group.scoring {
        Scoring::Min => (COMPLETE_GROUP, "icpc"),
        Scoring::Sum => (EACH_TEST, "complete"),
    };
    let names = contained.iter().map(|other| other.name.clone());
    let dependency: Vec<_> = names.map(|group| Dependency { group }).collect();
    TestGroup {
        name: group.name.clone(),
        points: Some(group.points),
        points_policy: points_policy.to_owned(),
        feedback_policy: feedback_policy.to_owned(),
        dependencies: (!dependency.is_empty()).then_some(Dependencies { dependency }),
    }
}
