//! The reference: plays the game move by move, scanning for the largest pile. O(p²).

use std::io;

/// The winner and the number of moves.
pub fn play(mut piles: Vec<u32>) -> (char, u32) {
    let mut player = 'A';
    let mut moves = 0;
    loop {
        let mut largest = 0;
        for index in 1..piles.len() {
            if piles[index] > piles[largest] {
                largest = index;
            }
        }
        if player == 'A' {
            piles[largest] = 0;
        } else {
            piles[largest] -= 1;
        }
        moves += 1;
        if piles.iter().all(|&pile| pile == 0) {
            return (player, moves);
        }
        player = if player == 'A' { 'B' } else { 'A' };
    }
}

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let words = text.split_whitespace().skip(1);
    let (winner, moves) = play(words.map(|word| word.parse().unwrap()).collect());
    println!("{winner} {moves}");
}
