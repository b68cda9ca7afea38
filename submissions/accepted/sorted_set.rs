//! Keeps the non-empty piles in a set ordered by size, then by lowest index. O(p log p).

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io;

/// The winner and the number of moves.
pub fn play(piles: Vec<u32>) -> (char, u32) {
    let mut board = BTreeSet::new();
    for (index, size) in piles.into_iter().enumerate() {
        if size > 0 {
            board.insert((size, Reverse(index)));
        }
    }
    let mut moves = 0;
    while let Some((size, index)) = board.pop_last() {
        moves += 1;
        if moves % 2 == 0 && size > 1 {
            board.insert((size - 1, index));
        }
    }
    (if moves % 2 == 1 { 'A' } else { 'B' }, moves)
}

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let words = text.split_whitespace().skip(1);
    let (winner, moves) = play(words.map(|word| word.parse().unwrap()).collect());
    println!("{winner} {moves}");
}
