use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut best: i64 = -1000000000;
    for value in input.split_whitespace().skip(1) {
        best = best.max(value.parse().unwrap());
    }
    println!("{best}");
}
