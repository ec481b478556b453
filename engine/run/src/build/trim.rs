//! Keeps the cache to its size, by removing what was used least recently.

use std::path::Path;
use std::time::Duration;

use hardcase_disk::entries;
use walkdir::WalkDir;

const USUAL_MEBIBYTES: u64 = 2_048;
/// Measuring the cache means visiting every file.
const INTERVAL: Duration = Duration::from_secs(600);
/// A command that is still running may need what it built.
const SPARED: Duration = Duration::from_secs(24 * 3_600);

pub(super) fn note_use(entry: &Path) {
    let _ = hardcase_disk::touch(entry);
}

fn age(entry: &Path) -> Option<Duration> {
    Some(entry.symlink_metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
}

/// It only saves room, so a refusal changes nothing.
pub(super) fn trim(root: &Path) {
    let stamp = root.join("trimmed");
    if age(&stamp).is_some_and(|age| age < INTERVAL) || std::fs::write(&stamp, "\n").is_err() {
        return;
    }
    let limit = std::env::var("HARDCASE_CACHE_MIB").ok().and_then(|text| text.parse().ok());
    let limit = limit.unwrap_or(USUAL_MEBIBYTES).saturating_mul(1 << 20);
    // The folder may be one of the user's, so only what is named by a key is touched.
    let is_ours = |entry: &Path| {
        entry.file_stem().is_some_and(|stem| {
            stem.len() == 32 && stem.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit)
        })
    };
    let mut all = Vec::from_iter(
        entries(root)
            .into_iter()
            .filter(|entry| is_ours(entry))
            .filter_map(|entry| Some((age(&entry)?, entry))),
    );
    all.sort();
    let mut total = 0;
    for (age, entry) in all {
        total += WalkDir::new(&entry)
            .into_iter()
            .filter_map(|file| Some(file.ok()?.metadata().ok()?.len()))
            .sum::<u64>();
        if total > limit && age > SPARED {
            // An entry must be whole or absent, so it leaves in one step.
            let _ = hardcase_disk::Scratch::inside(root)
                .and_then(|bin| std::fs::rename(&entry, bin.path().join("old")));
        }
    }
}
