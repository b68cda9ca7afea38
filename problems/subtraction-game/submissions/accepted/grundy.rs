//! Works out each pile size's Sprague-Grundy value by mex, and xors those of the piles.

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse().unwrap());
    let k: usize = numbers.next().unwrap();
    let amounts: Vec<usize> = numbers.by_ref().take(k).collect();
    let piles: Vec<usize> = numbers.skip(1).collect();

    let mut grundy: Vec<u32> = Vec::new();
    for size in 0..=*piles.iter().max().unwrap() {
        // A position with k moves has a value of at most k, so 128 bits are enough.
        let mut reached = 0u128;
        for &amount in &amounts {
            if amount <= size {
                reached |= 1 << grundy[size - amount];
            }
        }
        grundy.push(reached.trailing_ones());
    }
    let xor = piles.iter().fold(0, |xor, &pile| xor ^ grundy[pile]);
    println!("{}", if xor != 0 { "Yes" } else { "No" });
}
