//! Text in aligned columns.

use std::fmt::{self, Display};

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

use super::style;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

pub struct Table {
    aligns: Vec<Align>,
    rows: Vec<Vec<String>>,
    columns: usize,
}

impl Table {
    /// Columns beyond those given are aligned like the last.
    pub fn new(aligns: &[Align]) -> Self {
        Self {
            aligns: aligns.to_vec(),
            rows: Vec::new(),
            columns: usize::MAX,
        }
    }

    /// In a row that is wider than this, the last cell goes on a line of its own.
    #[must_use]
    pub fn within(self, columns: usize) -> Self {
        Self { columns, ..self }
    }

    #[must_use]
    pub fn header(mut self, cells: impl IntoIterator<Item = impl Display>) -> Self {
        self.row(cells.into_iter().map(style::dim));
        self
    }

    /// Cells may be styled.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) {
        let cells = cells.into_iter().map(|cell| cell.to_string());
        self.rows.push(cells.collect());
    }
}

/// The columns that a text takes in a terminal.
pub fn width(cell: &str) -> usize {
    strip_str(cell).map(UnicodeWidthStr::width).sum()
}

/// Text without styles, cut with an ellipsis to so many columns.
pub fn clip(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let fits = text
        .char_indices()
        .map(|(at, _)| &text[..at])
        .take_while(|it| it.width() < columns);
    format!("{}…", fits.last().unwrap_or_default())
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &self.rows {
            for (widest, cell) in widths.iter_mut().zip(row) {
                *widest = width(cell).max(*widest);
            }
        }
        for row in &self.rows {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let is_last = column > 0 && column + 1 == row.len();
                if is_last && !cell.is_empty() && width(&line) + width(cell) > self.columns {
                    line = format!("{}\n  {cell}", line.trim_end());
                    break;
                }
                let padding = " ".repeat(widths[column] - width(cell));
                line += &match self.aligns.get(column).or(self.aligns.last()) {
                    Some(Align::Right) => format!("{padding}{cell}  "),
                    _ => format!("{cell}{padding}  "),
                };
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn styles_take_no_room() {
        let mut table = Table::new(&[Align::Left, Align::Right]).header(["suite", "n"]);
        table.row([style::good("é"), "120".to_owned()]);
        let plain = strip_str(&table.to_string()).to_string();
        assert_eq!(plain, "suite    n\né      120\n");
    }

    #[test]
    fn a_last_cell_without_room_goes_below_its_row() {
        let mut table = Table::new(&[Align::Left]).within(10);
        table.row(["gcc", "12.2"]);
        table.row(["java", "openjdk 17"]);
        assert_eq!(table.to_string(), "gcc   12.2\njava\n  openjdk 17\n");
    }
}
