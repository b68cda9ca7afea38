//! Where Cairn keeps what belongs to the user and to no one problem.

use std::path::PathBuf;

use etcetera::base_strategy::{BaseStrategy, Xdg};

pub fn user_cache() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.cache_dir().join("cairn")).filter(|it| it.is_absolute())
}

pub fn user_config() -> Option<PathBuf> {
    Some(Xdg::new().ok()?.config_dir().join("cairn"))
}
