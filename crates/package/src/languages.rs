//! The words by which Polygon and CMS know the languages of statements.

use cairn_statement::base_language;

const NAMES: &str = "\
    af:afrikaans ar:arabic hy:armenian az:azerbaijani be:belarusian bn:bengali bs:bosnian \
    bg:bulgarian ca:catalan zh:chinese hr:croatian cs:czech da:danish nl:dutch en:english \
    et:estonian fil:filipino fi:finnish fr:french ka:georgian de:german el:greek he:hebrew \
    hi:hindi hu:hungarian is:icelandic id:indonesian ga:irish it:italian ja:japanese kk:kazakh \
    ko:korean ky:kyrgyz lv:latvian lt:lithuanian mk:macedonian ms:malay mn:mongolian \
    no:norwegian fa:persian pl:polish pt:portuguese ro:romanian ru:russian sr:serbian sk:slovak \
    sl:slovene es:spanish sv:swedish tg:tajik th:thai tr:turkish uk:ukrainian ur:urdu uz:uzbek \
    vi:vietnamese";

fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.split(' ').filter_map(|pair| pair.split_once(':'))
}

pub(crate) fn name(code: &str) -> Option<&'static str> {
    all().find(|it| it.0 == base_language(code)).map(|it| it.1)
}

pub(crate) fn code(name: &str) -> Option<&'static str> {
    all().find(|it| it.1 == name).map(|it| it.0)
}
