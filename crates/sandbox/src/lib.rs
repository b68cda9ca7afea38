//! Internal to Cairn: runs one process under limits.
