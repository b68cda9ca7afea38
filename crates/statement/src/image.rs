//! The pictures that a statement shows.

use std::path::Path;

use cairn_problem::{Digest, read_up_to};
use imagesize::ImageType;

const MAX_MIB: u64 = 16;
/// The width of the text in pixels: an image this wide fills it.
pub(super) const TEXT_WIDTH: f64 = 700.0;
const TEXT_WIDTH_MM: f64 = 164.0;

#[derive(Clone)]
pub struct Image {
    /// A file name that every judge allows, made from the content.
    pub name: String,
    pub bytes: Vec<u8>,
    /// The path as the setter wrote it.
    pub(super) source: String,
    pub(super) media_type: &'static str,
    /// Its share of the text's width. An SVG has a size of its own.
    pub(super) width: Option<f64>,
}

impl Image {
    /// Reads the image at `address`, which must lie in the problem's folder.
    pub(super) fn load(root: &Path, address: &str) -> Result<Image, String> {
        if address.contains("://") || address.starts_with("data:") {
            return Err(
                "a statement must not need the network; save the file beside it".to_owned(),
            );
        }
        let spellings = [
            address.to_owned(),
            address.replace("%20", " ").replace('\\', "/"),
        ];
        let mut paths = spellings.iter().map(|spelling| root.join(spelling));
        let path = paths
            .find(|path| path.is_file())
            .ok_or("there is no such file")?;
        let real = |path: &Path| path.canonicalize().map_err(|error| error.to_string());
        if !real(&path)?.starts_with(real(root)?) {
            return Err("it is outside the problem's folder; copy it in".to_owned());
        }
        let bytes = read_up_to(&path, MAX_MIB).map_err(|error| error.message)?;
        let (extension, media_type) = match imagesize::image_type(&bytes) {
            Ok(ImageType::Png) => ("png", "image/png"),
            Ok(ImageType::Jpeg) => ("jpg", "image/jpeg"),
            Ok(ImageType::Gif) => ("gif", "image/gif"),
            Ok(ImageType::Webp) => ("webp", "image/webp"),
            _ if bytes.windows(4).any(|tag| tag == b"<svg") => ("svg", "image/svg+xml"),
            _ => return Err("it is not a PNG, JPEG, SVG, GIF or WebP file".to_owned()),
        };
        let size = imagesize::blob_size(&bytes).ok();
        Ok(Image {
            name: format!("image-{:.12}.{extension}", Digest::of(&bytes)),
            source: address.to_owned(),
            media_type,
            width: size.map(|size| (size.width as f64 / TEXT_WIDTH).clamp(0.01, 1.0)),
            bytes,
        })
    }

    /// `None` if `written` is no length or percentage.
    pub(super) fn set_width(&mut self, written: &str) -> Option<()> {
        let (number, unit) =
            written.split_at(written.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let whole = match unit.trim() {
            "%" => 100.0,
            "px" => TEXT_WIDTH,
            "mm" => TEXT_WIDTH_MM,
            "cm" => TEXT_WIDTH_MM / 10.0,
            "in" => TEXT_WIDTH_MM / 25.4,
            _ => return None,
        };
        let number = number.parse().ok().filter(|number: &f64| *number > 0.0)?;
        self.width = Some((number / whole).clamp(0.01, 1.0));
        Some(())
    }

    pub(super) fn suits_tex(&self) -> bool {
        matches!(self.media_type, "image/png" | "image/jpeg")
    }
}
