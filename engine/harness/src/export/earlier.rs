//! What a package would lose by not taking a suite that was built before.

use std::collections::HashSet;
use std::path::Path;

use hardcase_disk::sha256;
use hardcase_package::{KILLER, Manifest, ManifestEntry};

use crate::assemble::Task;
use crate::suite::Test;

impl Task {
    /// A warning, if `tests` lack a killer of the suite in `folder`.
    pub(super) fn lost_killers(&self, folder: &Path, tests: &[Test]) -> Option<String> {
        let earlier =
            Manifest::load(folder).ok()?.filter(|own| own.problem == self.blueprint.name)?.tests;
        let hashes = HashSet::<_>::from_iter(tests.iter().map(|test| sha256(&test.input)));
        let reasons = HashSet::<_>::from_iter(
            tests.iter().flat_map(|test| &test.why).map(|reason| &reason.words),
        );
        let lost = earlier.iter().filter(|test| !hashes.contains(&test.sha256)).filter_map(
            |ManifestEntry { name, group, why, .. }| {
                let mut kills = why.iter().filter(|words| words.starts_with("kills "));
                let kill = kills.find(|words| group == KILLER || !reasons.contains(words))?;
                Some(format!("{name} ({kill})"))
            },
        );
        let (lost, folder) = (Vec::from_iter(lost), folder.display());
        let more =
            if lost.len() > 3 { format!(" and {} more", lost.len() - 3) } else { String::new() };
        let named = lost.get(..lost.len().min(3))?.join(", ");
        (!lost.is_empty()).then(|| format!(
            "the package lacks a killer that an earlier build found in {folder}: {named}{more}; `--suite {folder}` ships that suite"
        ))
    }
}
