//! Every move takes one large coin and four small ones, so the number of moves is fixed.

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse().unwrap());
    let large: u32 = numbers.next().unwrap();
    let small: u32 = numbers.next().unwrap();
    let moves = large.min(small / 4);
    println!("{}", if moves % 2 == 1 { "Alice" } else { "Bob" });
}
