use std::io;

fn main() {
    let mut lines = io::stdin().lines().map_while(Result::ok);
    let mut low = 1;
    let mut high: i64 = lines.next().unwrap().parse().unwrap();
    while low <= high {
        let guess = (low + high) / 2;
        println!("{guess}");
        match lines.next().as_deref() {
            Some("<") => high = guess - 1,
            Some(">") => low = guess + 1,
            _ => break,
        }
    }
}
