//! The languages that a new problem's solutions can be in.

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Language {
    C,
    #[default]
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "rs")]
    Rust,
    #[value(aliases = ["py", "python3"])]
    Python,
    Pypy,
    Java,
    #[value(aliases = ["js", "node"])]
    Javascript,
    Go,
    #[value(alias = "kt")]
    Kotlin,
    #[value(aliases = ["c#", "cs"])]
    Csharp,
    #[value(alias = "pas")]
    Pascal,
}

/// The reference solutions in one language.
pub struct Solutions {
    pub extension: &'static str,
    pub batch: &'static str,
    pub interactive: &'static str,
}

pub struct Grader {
    /// The key under `[grader]`.
    pub id: &'static str,
    pub extension: &'static str,
    pub grader: &'static str,
    pub solution: &'static str,
    pub header: Option<&'static str>,
}

impl Language {
    pub fn solutions(self) -> Solutions {
        macro_rules! solutions {
            ($extension:literal) => {
                Solutions {
                    extension: $extension,
                    batch: include_str!(concat!("solution.", $extension)),
                    interactive: include_str!(concat!("interactive/solution.", $extension)),
                }
            };
        }
        match self {
            Self::C => solutions!("c"),
            Self::Cpp => solutions!("cpp"),
            Self::Rust => solutions!("rs"),
            Self::Python => solutions!("py"),
            Self::Pypy => Solutions {
                extension: "pypy",
                ..solutions!("py")
            },
            Self::Java => solutions!("java"),
            Self::Javascript => solutions!("js"),
            Self::Go => solutions!("go"),
            Self::Kotlin => solutions!("kt"),
            Self::Csharp => solutions!("cs"),
            Self::Pascal => solutions!("pas"),
        }
    }

    pub fn grader(self) -> Option<Grader> {
        macro_rules! grader {
            ($id:literal, $extension:literal, $header:expr) => {
                Some(Grader {
                    id: $id,
                    extension: $extension,
                    grader: include_str!(concat!("grader/grader.", $extension)),
                    solution: include_str!(concat!("grader/solution.", $extension)),
                    header: $header,
                })
            };
        }
        match self {
            Self::C => grader!("c", "c", Some(include_str!("grader/largest.c.h"))),
            Self::Cpp => grader!("cpp", "cpp", Some(include_str!("grader/largest.cpp.h"))),
            Self::Rust => grader!("rust", "rs", None),
            Self::Python | Self::Pypy => grader!("python", "py", None),
            Self::Java => grader!("java", "java", None),
            Self::Javascript | Self::Go | Self::Kotlin | Self::Csharp | Self::Pascal => None,
        }
    }

    /// The extension of the checker or the interactor: C or C++ where its compiler is sure to be
    /// there, and otherwise Python.
    pub fn jury_extension(self) -> &'static str {
        match self {
            Self::C | Self::Rust => "c",
            Self::Cpp => "cpp",
            _ => "py",
        }
    }
}
