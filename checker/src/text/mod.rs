//! Reading text as people save it, and showing bytes safely. Internal to Cairn: no stable API.

mod decode;
mod escape;

pub use decode::{decode, decode_stream};
pub(crate) use escape::excerpt_end;
pub use escape::{escape, excerpt};
