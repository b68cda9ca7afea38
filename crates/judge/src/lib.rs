//! Internal to Cairn: builds the tests, judges solutions, verifies problems.
