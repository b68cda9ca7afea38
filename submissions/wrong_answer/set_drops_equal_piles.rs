//! Keeps sizes without their indices in a set, so equal piles become one.

use std::collections::BTreeSet;
use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let words = text.split_whitespace().skip(1);
    let mut board: BTreeSet<u32> = words.map(|word| word.parse().unwrap()).collect();
    board.remove(&0);
    let mut moves = 0;
    while let Some(size) = board.pop_last() {
        moves += 1;
        if moves % 2 == 0 && size > 1 {
            board.insert(size - 1);
        }
    }
    println!("{} {moves}", if moves % 2 == 1 { 'A' } else { 'B' });
}
