//! Any text is refused with a sound error, or is a specification whose draws it accepts itself.
//!
//! The input is a layout, a line `---`, and one constraint a line.

#![no_main]

use cairn_generate::{Generator, Scale, Seed, Version};
use cairn_spec::{Constants, Fragment, Spec};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    let (layout, constraints) = text.split_once("\n---\n").unwrap_or((text, ""));
    let texts = [layout].into_iter().chain(constraints.lines());
    let fragments: Vec<_> = (0..)
        .zip(texts)
        .map(|(id, text)| Fragment::new(id, text))
        .collect();
    let spec = match Spec::parse(&fragments[0], &fragments[1..], &Constants::default()) {
        Ok(spec) => spec,
        Err(error) => {
            for span in error.labels.iter().map(|label| label.span) {
                let marked = fragments[span.fragment].text.get(span.start..span.end);
                assert!(marked.is_some(), "{error:?} points outside its text");
            }
            return;
        }
    };
    for span in spec
        .doubts(&fragments)
        .iter()
        .map(|it| it.error.labels[0].span)
    {
        assert!(
            fragments[span.fragment]
                .text
                .get(span.start..span.end)
                .is_some()
        );
    }
    let seed = Seed::for_test(0, "fuzz", 0);
    if let Some(input) = Generator::new(&spec, Version::NEWEST).explore(seed, 0, Scale::Small) {
        let written = spec.write(&input);
        let read = spec.read(&written).expect("what is drawn is valid");
        assert_eq!(spec.write(&read), written);
    }
});
