//! The checker gives the naive verdict on any bytes, and a short, printable message.
//!
//! The input is a byte of options, a byte that sets the size of reads, the output, `|`, the answer.

#![no_main]

use std::io::Read;

use cairn_checker::text::{decode, decode_stream};
use cairn_checker::{Comparison, Mode};
use libfuzzer_sys::fuzz_target;

#[path = "../../checker/tests/support/naive.rs"]
mod naive;
#[path = "../../checker/tests/support/trickle.rs"]
mod trickle;

use trickle::Trickle;

fuzz_target!(|data: &[u8]| {
    let &[options, step, ref texts @ ..] = data else {
        return;
    };
    let mut rules = Comparison::default();
    rules.mode = Mode::ALL[usize::from(options % 4)];
    rules.ignore_case = options & 4 != 0;
    rules.absolute_tolerance = (options & 8 != 0).then_some(0.5);
    rules.relative_tolerance = (options & 16 != 0).then_some(0.25);
    let step = 1 + usize::from(step).pow(2);

    let mut halves = texts.splitn(2, |&byte| byte == b'|');
    let [output, answer] = [(); 2].map(|()| halves.next().unwrap_or_default());
    // Chance rarely makes two long texts alike, so the answer may also be an edit of the output.
    let edited = edit(output, answer);
    let answer = if options & 32 != 0 { &edited } else { answer };

    let outcome = rules
        .compare(Trickle { text: output, step }, answer)
        .unwrap();
    assert_eq!(
        outcome.is_accepted(),
        naive::accepts(&rules, output, answer)
    );
    if let Some(mismatch) = outcome.mismatch {
        let shown = format!("{mismatch}\n{}", mismatch.diff());
        assert!(shown.chars().count() < 1500, "{shown}");
        assert!(
            shown.chars().all(|c| c == '\n' || !c.is_control()),
            "{shown}"
        );
    }

    let mut streamed = Vec::new();
    let (mut decoder, _) = decode_stream(Trickle { text: output, step }).unwrap();
    decoder.read_to_end(&mut streamed).unwrap();
    assert_eq!(streamed, *decode(output).0);
});

/// Each pair of bytes in `script` is a place in `text` and a byte to insert there.
fn edit(text: &[u8], script: &[u8]) -> Vec<u8> {
    let mut edited = text.to_vec();
    for &[place, byte] in script.as_chunks().0 {
        edited.insert(usize::from(place) * edited.len() / 255, byte);
    }
    edited
}
