pub fn largest(values: &[i64]) -> i64 {
    values.iter().copied().fold(-1000000000, i64::max)
}
