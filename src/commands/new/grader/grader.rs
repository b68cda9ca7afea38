mod solution;

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let tokens = input.split_whitespace().skip(1);
    let values: Vec<i64> = tokens.map(|token| token.parse().unwrap()).collect();
    println!("{}", solution::largest(&values));
}
