//! Leaves a board whose xor is 0 after every move.

use std::io;

fn read_numbers() -> Vec<usize> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).unwrap();
    let words = line.split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

fn main() {
    read_numbers();
    let mut piles = read_numbers();
    loop {
        let xor = piles.iter().fold(0, |xor, pile| xor ^ pile);
        let index = piles.iter().position(|&pile| pile ^ xor < pile).unwrap();
        let left = piles[index] ^ xor;
        println!("{} {}", index + 1, piles[index] - left);
        piles[index] = left;
        if piles.iter().all(|&pile| pile == 0) {
            return;
        }
        let reply = read_numbers();
        piles[reply[0] - 1] -= reply[1];
    }
}
