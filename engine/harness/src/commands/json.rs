//! How the engine's own types appear in a command's JSON.

use std::collections::BTreeMap;

use hardcase_core::{Basis, Size};
use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};

use crate::search::{Tally, Uncovered};
use crate::store::FindingRecord;

/// Bytes as a JSON string can hold them.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub(crate) fn bytes<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    String::from_utf8_lossy(bytes).serialize(to)
}

pub(crate) fn any_bytes<S: Serializer>(bytes: &Option<Vec<u8>>, to: S) -> Result<S::Ok, S::Error> {
    bytes.as_deref().map(String::from_utf8_lossy).serialize(to)
}

pub(super) fn findings<S: Serializer>(records: &[FindingRecord], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(records.iter().map(FindingRecord::for_a_result))
}

impl Serialize for Uncovered {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(to)
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let bases = Basis::ALL.map(|basis| (basis.name(), self.resting_on(basis)));
        let sizes = Size::ALL.map(|size| (size.name(), self.of_size(size)));
        let mut fields = to.serialize_struct("Tally", 7)?;
        fields.serialize_field("cases", &self.cases)?;
        fields.serialize_field("distinct", &self.distinct())?;
        fields.serialize_field("discards", &self.discards)?;
        fields.serialize_field("unvalidated", &self.unvalidated)?;
        fields.serialize_field("answers", &BTreeMap::from_iter(self.mix()))?;
        fields.serialize_field("bases", &BTreeMap::from(bases))?;
        fields.serialize_field("sizes", &BTreeMap::from(sizes))?;
        fields.end()
    }
}
