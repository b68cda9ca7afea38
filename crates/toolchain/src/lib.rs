//! Internal to Cairn: languages, compiling and the build cache.
