//! Java's rules about names: a file is called after its public class, and a class is what runs.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The name of the public top-level type, if there is one.
pub fn public_type(source: &str) -> Option<&str> {
    let words = top_level_words(source);
    let public = words.iter().position(|word| *word == "public")?;
    let is_kind = |word: &&str| matches!(*word, "class" | "interface" | "enum" | "record");
    let kind = words[public..].iter().position(is_kind)?;
    words.get(public + kind + 1).copied()
}

/// The words outside all braces, comments and literals.
fn top_level_words(mut rest: &str) -> Vec<&str> {
    let is_word = |it: char| it.is_alphanumeric() || it == '_' || it == '$';
    let (mut words, mut depth) = (Vec::new(), 0);
    while let Some(first) = rest.chars().next() {
        let through =
            |open: usize, close: &str| rest[open..].find(close).map(|at| open + at + close.len());
        let length = match first {
            '/' if rest.starts_with("//") => through(2, "\n"),
            '/' if rest.starts_with("/*") => through(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => through(3, "\"\"\""),
            '"' | '\'' => literal_length(rest, first),
            _ if is_word(first) => rest.find(|it| !is_word(it)),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        depth += i32::from(token == "{") - i32::from(token == "}");
        words.extend((depth == 0 && is_word(first)).then_some(token));
        rest = after;
    }
    words
}

fn literal_length(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    let (end, _) = text.char_indices().skip(1).find(|(_, it)| {
        let closes = *it == quote && !escaped;
        escaped = *it == '\\' && !escaped;
        closes
    })?;
    Some(end + 1)
}

/// The class under `classes` that has a `main` method; of several, the `preferred` one or `Main`.
pub fn main_class(classes: &Path, preferred: &str) -> Option<String> {
    let files = WalkDir::new(classes)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let startable = files
        .filter(|entry| entry.file_type().is_file())
        .filter(|entry| fs::read(entry.path()).is_ok_and(|class| has_main(&class) == Some(true)))
        .filter_map(|entry| {
            let path = entry.path().strip_prefix(classes).ok()?.to_str()?;
            Some(path.strip_suffix(".class")?.replace('/', "."))
        });
    startable.min_by_key(|name| {
        let simple = name.rsplit('.').next();
        (
            simple != Some(preferred),
            simple != Some("Main"),
            name.contains('$'),
        )
    })
}

/// Reads a class file as far as its methods; `None` if it is not one.
fn has_main(class: &[u8]) -> Option<bool> {
    let mut reader = Reader(class.strip_prefix(b"\xca\xfe\xba\xbe")?);
    reader.take(4)?;
    let texts = reader.constant_pool()?;
    reader.take(6)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    let _fields = reader.members()?;
    let is_main = |&(name, signature): &(usize, usize)| {
        let text = |index: usize| texts.get(index).copied().unwrap_or_default();
        text(name) == b"main" && matches!(text(signature), b"([Ljava/lang/String;)V" | b"()V")
    };
    Some(reader.members()?.iter().any(is_main))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(
            self.take(length)?
                .iter()
                .fold(0, |sum, byte| sum << 8 | usize::from(*byte)),
        )
    }

    /// The bytes of each constant, by its index.
    fn constant_pool(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        let mut pool = vec![&[][..]];
        while pool.len() < count {
            let length = match self.number(1)? {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                // Longs and doubles take two places.
                5 | 6 => {
                    pool.push(&[]);
                    8
                }
                _ => 4,
            };
            pool.push(self.take(length)?);
        }
        Some(pool)
    }

    /// The indices of the name and the signature of each field or method.
    fn members(&mut self) -> Option<Vec<(usize, usize)>> {
        let mut members = Vec::new();
        for _ in 0..self.number(2)? {
            self.take(2)?;
            members.push((self.number(2)?, self.number(2)?));
            for _attribute in 0..self.number(2)? {
                self.take(2)?;
                let length = self.number(4)?;
                self.take(length)?;
            }
        }
        Some(members)
    }
}

#[cfg(test)]
mod tests {
    use super::public_type;

    #[test]
    fn only_a_real_top_level_class_counts() {
        let decoys = r#"// public class A
            /* public class B */ class C { char c = '}'; String s = "\"}"; public class D {} }"#;
        assert_eq!(public_type(decoys), None);
        assert_eq!(
            public_type(&format!("{decoys} public final class É{{}}")),
            Some("É")
        );
    }
}
