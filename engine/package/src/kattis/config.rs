//! `problem.yaml`.

use hardcase_core::Fault;
use hardcase_disk::sha256;
use serde_json::{Value, json};
use uuid::Uuid;

use super::Dialect;
use super::write::Draft;
use crate::export::unwritten::Part;
use crate::extras::Setting;
use crate::{Credits, suggest, yaml};

/// All that the formats allow.
const LICENSES: [&str; 7] =
    ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];
/// In MiB and KiB. A judge refuses longer output or code unless it is told otherwise.
const USUAL_OUTPUT_LIMIT: usize = 8;
const USUAL_CODE_LIMIT: usize = 128;

/// The licence, and the rights owner if it needs one.
pub(super) fn rights(credits: &Credits) -> Result<(String, Option<&String>), Fault> {
    let license = credits.license.as_deref().unwrap_or("unknown").to_lowercase();
    let owner =
        [&credits.rights_owner, &credits.author, &credits.source].into_iter().flatten().next();
    match &*license {
        "unknown" | "public domain" => Ok((license, None)),
        other if !LICENSES.contains(&other) => {
            Err(suggest::unknown("license of a package", &LICENSES, other))
        }
        _ if owner.is_some() => Ok((license, owner)),
        _ => Err(Fault::new(
            "a package with this license needs a rights owner; set `author` or `source` in \
             hardcase.toml",
        )),
    }
}

impl Draft<'_> {
    pub(super) fn add_problem_yaml(
        &mut self,
        title: &str,
        titles: Vec<(String, String)>,
    ) -> Result<(), Fault> {
        let credits @ Credits { author, source, uuid, .. } = &self.export.blueprint.credits;
        let (license, owner) = rights(credits)?;
        if let Some(uuid) = uuid.as_ref().filter(|uuid| Uuid::try_parse(uuid).is_err()) {
            self.package.warn(format!("`{uuid}` is not a UUID, and some judges will refuse it"));
        }
        let is_legacy = self.is_legacy();
        let blueprint = self.export.blueprint;
        let is_scored = blueprint.grading.is_some();
        let flags = self.comparison(None).filter(|flags| self.shares_flags() && !flags.is_empty());
        let is_live = blueprint.interactor.as_ref().is_some_and(|interactor| interactor.is_live);
        let manner =
            [is_live.then_some("interactive"), blueprint.has_passes().then_some("multi-pass")];
        // DOMjudge knows both together only in `type`, as one string.
        let is_both = self.dialect == Dialect::Domjudge && !manner.contains(&None);
        let validation = [Some("custom"), self.writes_scores().then_some("score")].into_iter();
        let validation = validation.chain(manner.into_iter().take(if is_both { 1 } else { 2 }));
        let validation = Vec::from_iter(validation.flatten()).join(" ");
        let kinds =
            [is_scored.then_some("scoring"), is_both.then_some("pass-fail interactive multi-pass")]
                .into_iter()
                .chain(manner.map(|own| own.filter(|_| !is_legacy)));
        let kinds = Vec::from_iter(kinds.flatten());
        let is_english = is_legacy || titles.iter().all(|(language, _)| language == "en");
        let titles =
            titles.into_iter().rev().map(|(language, title)| (language, Value::from(title)));
        let mut config = json!({
            "problem_format_version": (!is_legacy).then_some("2025-09"),
            "name": if is_english { title.into() } else { Value::from_iter(titles) },
            "uuid": uuid.clone().unwrap_or_else(|| self.uuid(title).to_string()),
            (if is_legacy { "author" } else { "credits" }): author,
            "source": source,
            "license": license,
            "rights_owner": owner,
            "type": if kinds.len() > 1 { json!(kinds) } else { json!(kinds.first()) },
            "grading": without_nulls(json!({ "objective": self.less_is_better().then_some("min") })),
            "validation": (is_legacy && self.has_checker()).then_some(validation),
            "validator_flags": flags.map(|flags| flags.join(" ")),
            "limits": without_nulls(self.limits(self.export.seconds()?)),
        });
        self.package.wrote(Part::Credits);
        for setting in blueprint.extras.settings.iter().filter(|own| own.file == "problem.yaml") {
            if let Some(setting) = self.in_this_version(setting) {
                self.package.restore_one(&setting, &mut config);
            }
        }
        self.package.add("problem.yaml", yaml::text(&without_nulls(config))?);
        Ok(())
    }

    /// Of a key that the package which was read had, if this version has a place for it.
    fn in_this_version(&self, setting: &Setting) -> Option<Setting> {
        let (was, mut setting) = (self.export.blueprint.extras.format, setting.clone());
        match (was, self.is_legacy(), &*setting.key) {
            ("kattis", true, _) | ("icpc", false, _) => {}
            ("kattis" | "icpc", _, key) if key.starts_with("limits.") => {}
            ("kattis", false, "keywords") => {
                setting.value = Some(json!(yaml::words(&setting.value?)))
            }
            ("icpc", true, "keywords") => {
                setting.value = Some(yaml::words(&setting.value?).join(" ").into())
            }
            _ => return None,
        }
        Some(setting)
    }

    fn limits(&self, seconds: f64) -> Value {
        let (tests, programs) = (self.export.tests, &self.package.programs);
        let output = tests.iter().map(|test| (2 * test.answer.answer.len()).div_ceil(1 << 20));
        let submissions = programs.iter().filter(|program| program.duty.is_to_answer());
        let code = submissions.map(|program| program.bytes.div_ceil(1 << 10));
        let is_legacy = self.is_legacy();
        let seconds = Some(seconds).filter(|_| !is_legacy);
        let passes = self.export.blueprint.interactor.as_ref().map(|own| own.most_passes);
        json!({
            "memory": self.export.blueprint.memory_limit.div_ceil(1 << 20),
            "output": output.max().filter(|&most| most > USUAL_OUTPUT_LIMIT),
            "code": code.max().filter(|&most| most > USUAL_CODE_LIMIT),
            // The legacy format has no fixed limit. These are the later format's usual margins.
            "time_multiplier": is_legacy.then_some(2),
            "time_safety_margin": is_legacy.then_some(1.5),
            "validation_passes": passes.filter(|&most| most > 1),
            "time_limit": seconds,
            "time_resolution": seconds.filter(|seconds| seconds.fract() != 0.0),
        })
    }

    /// From the title and the statement, so that every export of one problem has the same one.
    fn uuid(&self, title: &str) -> Uuid {
        let statement = self.export.blueprint.statement.text().unwrap_or_default();
        let hash = sha256(&[title.as_bytes(), statement].concat());
        let bits = u128::from_str_radix(&hash[..30], 16).unwrap_or_default();
        // The version, 8, and the variant go between the hash's digits.
        let (head, middle, tail) = (bits >> 72, bits >> 60 & 0xfff, bits & ((1 << 60) - 1));
        Uuid::from_u128(head << 80 | 0x8 << 76 | middle << 64 | 0xa << 60 | tail)
    }
}

fn without_nulls(mut map: Value) -> Value {
    map.as_object_mut()
        .into_iter()
        .for_each(|map| map.retain(|_, value| !value.is_null() && *value != json!({})));
    map
}
