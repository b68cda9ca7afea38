//! The commands of TeX that stand for a character, or put an accent on one.

const SYMBOLS: &str = "\
    textless:< textgreater:> textasciicircum:^ textbar:| textbackslash:\\ textasciitilde:~ \
    textunderscore:_ textdollar:$ textbraceleft:{ textbraceright:} textasteriskcentered:* \
    textquotesingle:' textquotedbl:\" textasciigrave:` textquoteleft:‘ textquoteright:’ \
    textquotedblleft:“ textquotedblright:” guillemotleft:« guillemotright:» glqq:„ grqq:“ \
    textendash:– textemdash:— textellipsis:… ldots:… dots:… textbullet:• textdegree:° texttimes:× \
    textpm:± textminus:− textperiodcentered:· textvisiblespace:␣ textnumero:№ slash:/ S:§ P:¶ \
    copyright:© textcopyright:© textregistered:® texttrademark:™ pounds:£ euro:€ texteuro:€ dag:† \
    aa:å AA:Å ae:æ AE:Æ oe:œ OE:Œ o:ø O:Ø ss:ß l:ł L:Ł i:ı dh:ð DH:Ð th:þ TH:Þ TeX:TeX LaTeX:LaTeX";

/// Each accent's command, its combining character, and the letters that Unicode has it on.
const ACCENTS: [(&str, char, &str); 13] = [
    ("\"", '\u{308}', "aä eë iï oö uü yÿ AÄ EË IÏ OÖ UÜ"),
    (
        "'",
        '\u{301}',
        "aá eé ií oó uú yý cć nń sś zź AÁ EÉ IÍ OÓ UÚ CĆ SŚ",
    ),
    ("`", '\u{300}', "aà eè iì oò uù AÀ EÈ"),
    ("^", '\u{302}', "aâ eê iî oô uû"),
    ("~", '\u{303}', "aã nñ oõ NÑ"),
    ("=", '\u{304}', ""),
    (".", '\u{307}', "zż ZŻ"),
    ("u", '\u{306}', "aă gğ"),
    ("v", '\u{30c}', "cč eě rř sš zž CČ SŠ ZŽ"),
    ("H", '\u{30b}', "oő uű"),
    ("r", '\u{30a}', "aå AÅ uů"),
    ("c", '\u{327}', "cç sş CÇ"),
    ("k", '\u{328}', "aą eę"),
];

pub(super) fn symbol(command: &str) -> Option<&'static str> {
    let mut pairs = SYMBOLS.split(' ').filter_map(|pair| pair.split_once(':'));
    pairs
        .find(|(name, _)| *name == command)
        .map(|(_, text)| text)
}

pub(super) fn is_accent(command: &str) -> bool {
    ACCENTS.iter().any(|accent| accent.0 == command)
}

/// Without a letter, the accent stands alone, as in `\^{}`.
pub(super) fn accented(command: &str, letter: &str) -> String {
    let letter = letter.replace('ı', "i");
    match ACCENTS.iter().find(|accent| accent.0 == command) {
        Some((_, mark, composed)) if !letter.is_empty() => {
            let whole = composed
                .split(' ')
                .find_map(|pair| pair.strip_prefix(&letter));
            whole.map_or(format!("{letter}{mark}"), str::to_owned)
        }
        _ => command.to_owned(),
    }
}
