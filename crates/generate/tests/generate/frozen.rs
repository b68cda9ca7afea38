//! Pins the bytes of each generator. The digests in `pins/` were made by its first release and are never
//! made again: if one differs, the code is wrong. A line has a digest, a layout and its constraints;
//! for generator 2, the derivations that a lock would hold follow the digest.

use cairn_generate::{Generator, Probe, Recipe, Seed, Version};
use cairn_spec::Fragment;
use sha2::{Digest, Sha256};

use crate::{generator, generator_of};

const KINDS: &str = include_str!("../pins/generator-1-kinds.tsv");
const RANDOM: &str = include_str!("../pins/generator-1-random.tsv");
const DERIVATIONS: &str = include_str!("../pins/generator-2.tsv");

fn assert_pinned<'a>(pins: impl Iterator<Item = &'a str>, digest: fn(&Generator) -> String) {
    for pin in pins {
        let fields: Vec<_> = pin.split('\t').collect();
        let generator = generator(&fields[1].replace("\\n", "\n"), &fields[2..]);
        assert_eq!(digest(&generator), fields[0], "{pin}");
    }
}

/// A description of many parts hides what depends on having only one, or on a large size.
#[test]
fn generator_1_derives_the_same_tests_for_each_usual_kind_of_input() {
    assert_pinned(KINDS.lines(), |generator| {
        let mut digest = Sha256::new();
        for probe in generator.edge_cases(60, 1) {
            let input = generator.draw(&probe.recipe, Seed::for_test(1, &probe.name, 0));
            digest.update(&probe.name);
            digest.update(generator.spec().write(&input.unwrap()));
        }
        hex(digest)
    });
}

#[test]
fn generator_1_makes_the_same_suites_for_the_first_sixty_random_descriptions() {
    assert_pinned(RANDOM.lines().take(60), |it| {
        suites_digest(it, it.edge_cases(24, 7))
    });
}

#[test]
fn generator_1_makes_the_same_suites_for_the_other_random_descriptions() {
    assert_pinned(RANDOM.lines().skip(60), |it| {
        suites_digest(it, it.edge_cases(24, 7))
    });
}

#[test]
fn generator_2_builds_the_same_inputs_from_stored_derivations() {
    for pin in DERIVATIONS.lines() {
        let fields: Vec<_> = pin.split('\t').collect();
        let generator = generator_of(Version::V2, &fields[2].replace("\\n", "\n"), &fields[3..]);
        assert_eq!(
            derivations_digest(&generator, fields[1]),
            fields[0],
            "{pin}"
        );
    }
}

fn derivations_digest(generator: &Generator, derivations: &str) -> String {
    let mut digest = Sha256::new();
    for derivation in derivations.split('|') {
        let input = generator.derived_input(derivation, Seed::for_test(7, "auto", 0));
        digest.update(generator.spec().write(&input.expect(derivation)));
    }
    digest.update(suites_digest(generator, Vec::new()));
    hex(digest)
}

/// All that a lock can hold of one description: derived tests, an exhaustive suite, and a drawn suite
/// with no shape and with each shape that a variable may have.
fn suites_digest(generator: &Generator, derived: Vec<Probe>) -> String {
    let (spec, mut digest) = (generator.spec(), Sha256::new());
    let model = spec.model();
    let shaped = model.ids().flat_map(|var| {
        let name = &model.var(var).name;
        SHAPES.split(' ').filter_map(move |shape| {
            let table = [(Fragment::new(0, name), Fragment::new(0, shape))];
            Some((format!("{name}-{shape}"), generator.recipe(&table).ok()?))
        })
    });
    let recipes = (derived.into_iter().map(|probe| (probe.name, probe.recipe)))
        .chain([("plain".to_owned(), Recipe::default())])
        .chain(shaped.step_by(7));
    for (name, recipe) in recipes {
        let input = generator.draw(&recipe, Seed::for_test(7, &name, 0));
        digest.update(name);
        digest.update(input.map_or(Vec::new(), |input| spec.write(&input)));
    }
    for input in generator.exhaustive(24).unwrap_or_default() {
        digest.update(spec.write(&input));
    }
    hex(digest)
}

const SHAPES: &str = "uniform least greatest small powers-of-two equal spike sparse few-values extremes \
ascending descending alternating narrow periodic palindrome fibonacci balanced empty full scattered \
chequered snake random path star caterpillar binary broom cycle dense disconnected parallel grid \
bipartite path-in-order star-in-order dense-in-order";

fn hex(digest: Sha256) -> String {
    let bytes = digest.finalize();
    bytes[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
