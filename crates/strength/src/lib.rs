//! Internal to Cairn: stress, mutants, audit and harden.
