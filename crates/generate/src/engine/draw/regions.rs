//! Opens walls of a drafted grid until its marked cells are joined.

use std::collections::VecDeque;

use cairn_spec::regions::Grid;
use cairn_spec::{Components, Region};

use super::Drawer;
use crate::engine::plan::Step;

impl Drawer<'_> {
    pub(super) fn join_regions(&mut self, step: &Step, region: &Region) -> Option<()> {
        let rows = self.partial.model.parent(step.series);
        for block in 0..self.partial.input.run_count(rows) {
            let grid = Grid::new(
                &self.partial.input,
                region,
                self.partial.input.run(rows, block),
            );
            if region.open.iter().all(|code| region.marked.contains(code)) {
                self.open_junctions(step, region, &grid);
            }
            self.join_grid(step, region, &grid)?;
        }
        self.partial.place.forget_totals();
        Some(())
    }

    /// Opens the walls that join several regions at once. Shortest ways alone would spend a wall on each.
    fn open_junctions(&mut self, step: &Step, region: &Region, grid: &Grid) {
        let start = grid.span().start;
        let mut regions = Components::new(grid.span().len());
        let number = |cell| (grid.at(cell) - start) as u32;
        // The first round opens nothing, and finds the regions.
        for wanted in [5, 4, 3, 2] {
            for cell in grid.cells() {
                let codes = &self.partial.input.column(step.var).stored;
                let is_open = |&cell: &_| region.open.contains(&(codes[grid.at(cell)] as u8));
                let around = grid.neighbours(cell).filter(is_open);
                let mut roots: Vec<u32> = around.map(|it| regions.root(number(it))).collect();
                roots.sort_unstable();
                roots.dedup();
                if !is_open(&cell) {
                    let opened =
                        (roots.len() >= wanted).then(|| self.opened(step, region, grid.at(cell)));
                    let Some(code) = opened.flatten() else {
                        continue;
                    };
                    self.partial.input.stored_mut(step.var)[grid.at(cell)] = code;
                }
                for root in roots {
                    regions.join(root, number(cell));
                }
            }
        }
    }

    /// Finds the way to each cell through the fewest walls, and opens those on the ways to marked cells.
    fn join_grid(&mut self, step: &Step, region: &Region, grid: &Grid) -> Option<()> {
        const UNREACHED: usize = usize::MAX;
        let (span, codes) = (grid.span(), &self.partial.input.column(step.var).stored);
        let marked: Vec<_> = grid
            .cells()
            .filter(|&cell| region.marked.contains(&(codes[grid.at(cell)] as u8)))
            .collect();
        let Some(&first) = marked.first() else {
            return Some(());
        };
        // For each cell, the one before it on its way, and what a wall there would become.
        let mut ways = vec![(UNREACHED, None); span.len()];
        ways[grid.at(first) - span.start].0 = grid.at(first);
        let mut queue = VecDeque::from([first]);
        while let Some(cell) = queue.pop_front() {
            for next in grid.neighbours(cell) {
                let at = grid.at(next);
                if ways[at - span.start].0 != UNREACHED {
                    continue;
                }
                ways[at - span.start].0 = grid.at(cell);
                if region
                    .open
                    .contains(&(self.partial.input.column(step.var).stored[at] as u8))
                {
                    queue.push_front(next);
                } else if let Some(code) = self.opened(step, region, at) {
                    ways[at - span.start].1 = Some(code);
                    queue.push_back(next);
                }
            }
        }
        let mut is_joined = vec![false; span.len()];
        for mut at in marked.into_iter().map(|cell| grid.at(cell)) {
            while !std::mem::replace(is_joined.get_mut(at - span.start)?, true) {
                let (before, code) = ways[at - span.start];
                code.into_iter()
                    .for_each(|code| self.partial.input.stored_mut(step.var)[at] = code);
                at = before;
            }
        }
        Some(())
    }

    /// An open character that the rules allow in place of a wall.
    fn opened(&mut self, step: &Step, region: &Region, at: usize) -> Option<i64> {
        let old = self.partial.rank(step, at);
        if step.rare.contains(&step.lattice.value(old)) {
            return None;
        }
        self.partial
            .place
            .seek(&self.partial.input, step.series, at);
        let window = self.partial.window(step, at)?;
        let common = region
            .open
            .iter()
            .map(|&code| i128::from(code))
            .filter(|code| !step.rare.contains(code));
        let found = common.into_iter().find(|&code| {
            let rank = step.lattice.rank(code);
            window.contains(rank) && step.lattice.value(rank) == code && {
                self.partial.set(step, at, rank);
                self.partial.accepts(step, at)
            }
        });
        self.partial.set(step, at, old);
        found.map(|code| code as i64)
    }
}
