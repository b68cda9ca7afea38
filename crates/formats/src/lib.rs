//! Internal to Cairn: packages and statements.
