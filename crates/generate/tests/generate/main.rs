//! The generator, through its public interface.

mod choosing;
mod construction;
mod edge_cases;
mod frozen;
mod promises;
mod properties;
mod shrinking;

use cairn_generate::{Generator, Seed, Version};
use cairn_spec::{Constants, Fragment, Input, Spec};

fn generator(layout: &str, constraints: &[impl AsRef<str>]) -> Generator {
    generator_of(Version::V1, layout, constraints)
}

fn generator_of(version: Version, layout: &str, constraints: &[impl AsRef<str>]) -> Generator {
    let fragments: Vec<_> = constraints
        .iter()
        .zip(1..)
        .map(|(text, id)| Fragment::new(id, text.as_ref()))
        .collect();
    let spec = Spec::parse(&Fragment::new(0, layout), &fragments, &Constants::default());
    Generator::new(
        &spec.unwrap_or_else(|error| panic!("{layout}: {error:?}")),
        version,
    )
}

fn seed(index: u64) -> Seed {
    Seed::for_test(1, "test", index)
}

fn text(generator: &Generator, input: &Input) -> String {
    String::from_utf8(generator.spec().write(input)).unwrap()
}

/// Every value of a variable.
fn values(generator: &Generator, input: &Input, name: &str) -> Vec<i64> {
    input
        .column(generator.spec().model().named(name).unwrap())
        .stored
        .clone()
}
