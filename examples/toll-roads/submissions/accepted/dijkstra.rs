// Dijkstra's algorithm with a binary heap.
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{read_to_string, stdin};

fn main() {
    let text = read_to_string(stdin()).unwrap();
    let mut words = text.split_ascii_whitespace();
    let mut next = || words.next().unwrap().parse::<usize>().unwrap();
    let (n, m) = (next(), next());
    let mut roads = vec![Vec::new(); n + 1];
    for _ in 0..m {
        let (u, v, toll) = (next(), next(), next() as i64);
        roads[u].push((v, toll));
        roads[v].push((u, toll));
    }
    let mut cost = vec![None; n + 1];
    let mut heap = BinaryHeap::from([Reverse((0, 1))]);
    while let Some(Reverse((paid, town))) = heap.pop() {
        if cost[town].is_none() {
            cost[town] = Some(paid);
            heap.extend(roads[town].iter().map(|&(v, toll)| Reverse((paid + toll, v))));
        }
    }
    println!("{}", cost[n].unwrap_or(-1));
}
