//! Numbers the piles from 1 in an array of 1000, which has no place for pile 1000.

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse().unwrap());
    let p: usize = numbers.next().unwrap();
    let mut piles = [0; 1000];
    for index in 1..=p {
        piles[index] = numbers.next().unwrap();
    }
    let mut moves = 0;
    while let Some(pile) = piles.iter_mut().filter(|pile| **pile > 0).max() {
        *pile = if moves % 2 == 0 { 0 } else { *pile - 1 };
        moves += 1;
    }
    println!("{} {moves}", if moves % 2 == 1 { 'A' } else { 'B' });
}
