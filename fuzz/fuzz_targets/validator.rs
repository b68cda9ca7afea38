//! The validator refuses a text at a place within it, or else the text is in its one strict form.
//!
//! The first byte picks a specification and the second a valid input of it. Each three bytes after
//! that are an edit to the input, so that the fuzzer starts deep inside every layout.

#![no_main]

use std::sync::LazyLock;

use cairn_generate::{Generator, Scale, Seed, Version, arbitrary_promise, arbitrary_spec};
use cairn_spec::{Constants, Fragment, Spec};
use libfuzzer_sys::fuzz_target;

static SPECS: LazyLock<Vec<(Spec, Vec<Vec<u8>>)>> =
    LazyLock::new(|| (0..256).map(example).collect());

fn example(number: u64) -> (Spec, Vec<Vec<u8>>) {
    let (layout, constraints) = match number {
        ..128 => arbitrary_spec(number),
        _ => arbitrary_promise(number),
    };
    let texts = [layout].into_iter().chain(constraints);
    let fragments: Vec<_> = (0..)
        .zip(texts)
        .map(|(id, text)| Fragment::new(id, text))
        .collect();
    let spec = Spec::parse(&fragments[0], &fragments[1..], &Constants::default()).unwrap();
    let (generator, seed) = (
        Generator::new(&spec, Version::NEWEST),
        Seed::for_test(number, "fuzz", 0),
    );
    let drawn = (0..4).filter_map(|step| generator.explore(seed, step, Scale::Small));
    let texts = drawn
        .map(|input| spec.write(&input))
        .chain([Vec::new()])
        .collect();
    (spec, texts)
}

fuzz_target!(|data: &[u8]| {
    let &[spec, input, ref edits @ ..] = data else {
        return;
    };
    let (spec, inputs) = &SPECS[usize::from(spec)];
    let mut text = inputs[usize::from(input) % inputs.len()].clone();
    for &[kind, place, byte] in edits.as_chunks().0 {
        let place = usize::from(place) * text.len() / 255;
        let removed = place..text.len().min(place + usize::from(kind % 4));
        text.splice(
            removed,
            vec![byte; usize::from(kind / 4).pow(2) / 128 + usize::from(kind >= 4)],
        );
    }
    let pieces = std::io::BufReader::with_capacity(1 + usize::from(input), &text[..]);
    assert!(!spec.vouches_for(pieces) || spec.read(&text).is_ok());
    match spec.read(&text) {
        Err(error) => assert!(error.offset <= text.len() && error.line >= 1 && error.column >= 1),
        Ok(input) => {
            assert!(spec.check(&input).is_ok());
            // A real may be written with fewer places than it is printed with.
            let written = spec.write(&input);
            assert!(written == text || written.contains(&b'.') || text.contains(&b'.'));
            assert_eq!(spec.write(&spec.read(&written).unwrap()), written);
        }
    }
});
