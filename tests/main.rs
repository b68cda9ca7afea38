//! The end-to-end tests. They are one program, so that they build once and keep every core busy.

mod commands;
mod generation;
mod judge;
mod packages;
mod shipped;
mod strength;
mod support;
mod verify;
