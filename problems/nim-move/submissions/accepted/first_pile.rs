//! Moves in the first pile that can bring the xor to 0.

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let words = text.split_whitespace().skip(1);
    let piles: Vec<u32> = words.map(|word| word.parse().unwrap()).collect();
    let xor = piles.iter().fold(0, |xor, pile| xor ^ pile);
    for (index, &pile) in piles.iter().enumerate() {
        let left = pile ^ xor;
        if left < pile {
            println!("{} {}", index + 1, pile - left);
            return;
        }
    }
    println!("No");
}
