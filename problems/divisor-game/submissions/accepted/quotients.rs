//! For each first amount, counts the piles of each quotient with prefix counts. O(M log M).

use std::io;

fn main() {
    let text = io::read_to_string(io::stdin()).unwrap();
    let words = text.split_whitespace().skip(1);
    let piles: Vec<usize> = words.map(|word| word.parse().unwrap()).collect();
    let largest = *piles.iter().max().unwrap();

    // at_least[size] is the number of piles of that size or more.
    let mut at_least = vec![0u32; largest + 2];
    for pile in piles {
        at_least[pile] += 1;
    }
    for size in (1..=largest).rev() {
        at_least[size] += at_least[size + 1];
    }

    let mut winning = 0u64;
    for amount in 1..=largest {
        let count = |quotient: usize| {
            let end = ((quotient + 1) * amount).min(largest + 1);
            at_least[quotient * amount] - at_least[end]
        };
        let mut odd = (1..=largest / amount).filter(|&quotient| count(quotient) % 2 == 1);
        // The move lowers one pile's quotient by 1, and must leave every count even.
        winning += u64::from(match (odd.next(), odd.next(), odd.next()) {
            (Some(1), None, _) => count(1),
            (Some(lower), Some(upper), None) if upper == lower + 1 => count(upper),
            _ => 0,
        });
    }
    println!("{winning}");
}
