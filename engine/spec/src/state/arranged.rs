//! Promises about all of a table's rows at once.

use super::State;
use crate::program::{Arrangement, TableId};
use crate::promises::{disjoint, polygon, region};
use crate::value::{Trouble, Worked};

impl State<'_> {
    pub(super) fn is_arranged(&mut self, id: TableId, arrangement: Arrangement) -> Worked<bool> {
        let (terms, scale) = (&self.program.tables[id].terms, self.program.finest_scale(id));
        let mut cells = Vec::with_capacity(self.row_count(id) * terms.len());
        for row in 0..self.row_count(id) {
            self.spend(1)?;
            self.load(id, row);
            for (term, _) in terms {
                cells.push(self.work_out(term)?.floor(scale)?);
            }
        }
        let rows = cells.chunks(terms.len());
        let corners = || match cells.iter().all(|cell| cell.unsigned_abs() < polygon::REACH as u128)
        {
            true => Ok(Vec::from_iter(rows.clone().map(|row| [row[0], row[1]]))),
            false => Err(Trouble::Overflow),
        };
        Ok(match arrangement {
            Arrangement::Disjoint => disjoint::holds(rows.map(disjoint::extent).collect()),
            Arrangement::Polygon => polygon::is_simple(&corners()?),
            Arrangement::Convex => polygon::is_convex(&corners()?),
            Arrangement::Clockwise => polygon::direction(&corners()?).is_lt(),
            Arrangement::Anticlockwise => polygon::direction(&corners()?).is_gt(),
            Arrangement::Connected => {
                let open = cells.get(1).map_or(&[][..], |&open| self.bytes(open));
                region::holds(&Vec::from_iter(rows.map(|row| self.bytes(row[0]))), open)
            }
        })
    }
}
