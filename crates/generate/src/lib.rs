//! Internal to Cairn: drawing and shrinking inputs.
