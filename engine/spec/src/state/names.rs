//! Between an index and the name that is written for it.

use super::State;
use crate::program::Names;
use crate::value::Worked;

impl State<'_> {
    pub fn name(&self, names: Names, index: i128) -> Worked<Vec<u8>> {
        let cell = self.element(names.array, index, names.first)?;
        Ok(if names.are_text { self.bytes(cell).to_vec() } else { cell.to_string().into() })
    }

    /// The first that has this name.
    pub fn index_of(&mut self, names: Names, name: &[u8]) -> Option<i128> {
        // Rows that were forgotten leave their entries behind.
        let known = |this: &Self, name: &[u8]| {
            let index = *this.rows[names.array].indexes.get(name)?;
            (this.name(names, index).ok()? == name).then_some(index)
        };
        while self.rows[names.array].indexed < self.rows[names.array].cells.len() {
            let index = self.values[names.first] + self.rows[names.array].indexed as i128;
            let own = self.name(names, index).ok()?;
            if known(self, &own).is_none_or(|earlier| earlier > index) {
                self.rows[names.array].indexes.insert(own, index);
            }
            self.rows[names.array].indexed += 1;
        }
        known(self, name)
    }
}
