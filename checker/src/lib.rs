//! Compares a contestant's output with the jury's answer.
