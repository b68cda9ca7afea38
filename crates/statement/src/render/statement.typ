// The look of a statement. The text follows, as calls to these functions.

#set page(
  paper: "a4",
  margin: (x: 2.3cm, y: 2.4cm),
  footer: context text(size: 9pt)[#title #h(1fr) #date #h(1fr) #counter(page).display()],
)
// Chinese, Japanese and Korean draw the same characters differently. Absent fonts are passed over.
#let fonts = (
  zh: ("Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "SimSun"),
  ja: ("Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Mincho ProN", "Yu Mincho"),
  ko: ("Noto Serif CJK KR", "Noto Sans CJK KR", "NanumMyeongjo", "Batang"),
)
#set text(font: ("New Computer Modern", ..fonts.at(language, default: ())), lang: language, size: 11pt)
#set par(justify: true)
#set list(indent: 1em)
#set enum(indent: 1em)
#set table(stroke: 0.5pt + luma(170), inset: (x: 0.7em, y: 0.5em))
#show table: set par(justify: false)
#show link: underline
#show heading.where(level: 1): set align(center)
#show heading.where(level: 1): set text(size: 18pt)
#show heading.where(level: 2): set block(above: 1.4em, below: 0.8em)
#show raw: set text(size: 9pt)
// Boxes let a long token wrap without adding a character to what is copied.
#show raw.where(block: true): it => {
  show regex("\S{70,}"): token => token.text.clusters().map(box).join()
  set par(justify: false)
  it
}

#let panel = (fill: luma(246), stroke: 0.5pt + luma(170), inset: 0.6em)
#let verbatim(text) = block(width: 100%, ..panel, raw(block: true, text))
#let caption(words) = grid.cell(inset: (bottom: 0.4em), text(size: 10pt, strong(words)))
#let shown(text) = grid.cell(..panel, raw(block: true, text))
#let is-long(..texts) = texts.pos().join("\n").split("\n").len() > 30

#let problem(title, limits) = {
  heading(level: 1, title)
  align(center, limits.split(" · ").map(box).join(" · "))
  v(0.6em)
}

#let sample(captions, input, output, wide) = {
  let captions = captions.map(caption)
  let texts = (input, output).map(shown)
  let keep = block.with(breakable: wide or is-long(input, output))
  if wide {
    for (caption, text) in captions.zip(texts) { keep(grid(columns: 1fr, grid.header(caption), text)) }
  } else {
    keep(grid(columns: (1fr, 1fr), column-gutter: 1em, grid.header(..captions), ..texts))
  }
}

// A turn is whether the judge speaks, and what is said.
#let dialogue(captions, ..turns) = block(
  breakable: is-long("", ..turns.pos().map(turn => turn.last())),
  grid(
    columns: (1fr, 1fr),
    gutter: 0.2em,
    grid.header(..captions.map(caption)),
    ..turns.pos().map(((judge, text)) => if judge { (shown(text), []) } else { ([], shown(text)) }).flatten(),
  ),
)

// The rows of a matrix or of cases.
#let lines(align, ..rows) = math.mat(delim: none, align: align, column-gap: 0.8em, row-gap: 0.3em, ..rows)

// Above a statement that stands alone.
#let masthead() = if logo != none { align(center, image(logo, height: 1.6cm)) }

#let cover(heads, ..cells) = page(footer: none, align(center + horizon, {
  set par(justify: false)
  if logo != none { image(logo, height: 3.5cm); v(1em) }
  text(size: 26pt, strong(title))
  if date != none { block(above: 1.6em, text(size: 14pt, date)) }
  v(2em)
  table(
    columns: 4,
    align: left,
    ..([], ..heads).map(strong),
    ..cells,
  )
  v(20%)
}))
