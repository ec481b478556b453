//! `problem.yaml`.

use hardcase_core::Fault;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{Credits, Duty, Export, Format, Package};

/// In MiB and KiB. A judge refuses longer output or code unless it is told otherwise.
const USUAL_OUTPUT_LIMIT: usize = 8;
const USUAL_CODE_LIMIT: usize = 128;

impl Credits {
    pub fn needs_an_owner(&self) -> bool {
        !matches!(self.license.as_deref(), None | Some("unknown" | "public domain"))
    }

    pub fn owner(&self) -> Option<&str> {
        self.author.as_deref().or(self.source.as_deref())
    }
}

impl Export<'_> {
    pub(super) fn add_problem_yaml(&self, package: &mut Package, title: &str) -> Result<(), Fault> {
        let Credits { author, source, license, uuid, .. } = self.credits;
        if let Some(uuid) = uuid.as_ref().filter(|uuid| Uuid::try_parse(uuid).is_err()) {
            package
                .warnings
                .push(format!("`{uuid}` is not a UUID, and some judges will refuse it"));
        }
        let is_legacy = self.format != Format::Icpc;
        let flags = self.comparison().filter(|flags| is_legacy && !flags.is_empty());
        let config = json!({
            "problem_format_version": (!is_legacy).then_some("2025-09"),
            "name": title,
            "uuid": uuid.clone().unwrap_or_else(|| self.uuid(title).to_string()),
            (if is_legacy { "author" } else { "credits" }): author,
            "source": source,
            "license": license.as_deref().unwrap_or("unknown"),
            "rights_owner": self.credits.owner().filter(|_| self.credits.needs_an_owner()),
            "validation": self.checker.filter(|_| is_legacy).map(|_| "custom"),
            "validator_flags": flags.map(|flags| flags.join(" ")),
            "limits": without_nulls(self.limits(package)),
        });
        package.add("problem.yaml", yaml(&without_nulls(config))?);
        Ok(())
    }

    fn limits(&self, package: &Package) -> Value {
        let output = self.tests.iter().map(|test| (2 * test.answer.answer.len()).div_ceil(1 << 20));
        let submissions = package.programs.iter().filter(|program| program.duty.is_to_answer());
        let code = submissions.map(|program| program.bytes.div_ceil(1 << 10));
        let is_legacy = self.format != Format::Icpc;
        let seconds = Some(self.subject.time_limit.as_secs_f64()).filter(|_| !is_legacy);
        json!({
            "memory": self.subject.memory_limit.div_ceil(1 << 20),
            "output": output.max().filter(|&most| most > USUAL_OUTPUT_LIMIT),
            "code": code.max().filter(|&most| most > USUAL_CODE_LIMIT),
            // The legacy format has no fixed limit. These are the later format's usual margins.
            "time_multiplier": is_legacy.then_some(2),
            "time_safety_margin": is_legacy.then_some(1.5),
            "time_limit": seconds,
            "time_resolution": seconds.filter(|seconds| seconds.fract() != 0.0),
        })
    }

    /// From the title and the statement, so that every export of one problem has the same one.
    fn uuid(&self, title: &str) -> Uuid {
        let statement = self.subject.statement().unwrap_or_default();
        let hash = Sha256::new().chain_update(title).chain_update(statement).finalize();
        let bits = hash[..15].iter().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        // The version, 8, and the variant go between the hash's digits.
        let (head, middle, tail) = (bits >> 72, bits >> 60 & 0xfff, bits & ((1 << 60) - 1));
        Uuid::from_u128(head << 80 | 0x8 << 76 | middle << 64 | 0xa << 60 | tail)
    }
}

impl Duty {
    pub(super) fn is_to_answer(self) -> bool {
        matches!(self, Self::Answer | Self::Finish(_))
    }
}

fn without_nulls(mut map: Value) -> Value {
    map.as_object_mut().into_iter().for_each(|map| map.retain(|_, value| !value.is_null()));
    map
}

pub(super) fn yaml(value: &Value) -> Result<String, Fault> {
    // Judges read YAML in several dialects, which all agree on a quoted string.
    serde_saphyr::to_string_with_options(value, serde_saphyr::ser_options! { quote_all: true })
        .map_err(|error| Fault::new(format!("cannot write YAML: {error}")))
}
