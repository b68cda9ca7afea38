//! Bouton's theorem: the player to move loses exactly when the xor of the piles is 0.

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut xor = 0;
    for word in text.split_whitespace().skip(1) {
        xor ^= word.parse::<u32>().unwrap();
    }
    println!("{}", if xor != 0 { "Yes" } else { "No" });
}
