//! Internal to Cairn: the input language.
