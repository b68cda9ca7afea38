//! Internal to Cairn: problem.toml, the lock and the problem's folder.
