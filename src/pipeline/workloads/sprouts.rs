//! Sprouts jobs: their targets, and rows that set each outcome beside the conjecture.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::json;

use super::Entry;
use super::nimbers::Nimbers;
use crate::games::Outcome;
use crate::games::sprouts::{MOST_SPOTS, Sprouts};
use crate::pipeline::job::{JobError, MOST_TARGETS, Spec, quote};
use crate::pipeline::workload::{Engine, Plan, Resources};
use crate::pipeline::{Column, Finding, Row, RunError, Target, Workload};

pub const ENTRY: Entry = Entry { game: "sprouts", keys: &["spots", "positions", "nimber"], build };

struct SproutsJob {
    nimbers: Nimbers,
    targets: Vec<Target>,
}

fn build(spec: &Spec) -> Result<Box<dyn Workload>, JobError> {
    let nimbers = Nimbers { game: Arc::new(Sprouts), exact: spec.flag("nimber")? };
    let mut targets = Vec::new();
    let mut add = |key, position| {
        if targets.len() == MOST_TARGETS {
            return Err(JobError::at(key, format!("a job has at most {MOST_TARGETS} targets")));
        }
        targets.push(nimbers.target(position).map_err(|cause| JobError::at(key, cause))?);
        Ok(())
    };
    for list in spec.texts("spots")? {
        let counts = spot_counts(&list).map_err(|cause| JobError::at("spots", cause))?;
        counts.into_iter().flatten().try_for_each(|spots| add("spots", start(spots)))?;
    }
    spec.texts("positions")?.into_iter().try_for_each(|position| add("positions", position))?;
    if targets.is_empty() {
        return Err(JobError::new("the job has no targets: add a line like spots = \"1..20\""));
    }
    Ok(Box::new(SproutsJob { nimbers, targets }))
}

/// The start position with that many spots.
pub fn start(spots: u32) -> String {
    format!("0*{spots}")
}

/// The spots of a position that `start` wrote.
pub fn spots_of(position: &str) -> Option<u32> {
    position.strip_prefix("0*")?.parse().ok()
}

/// Whether a word of the command line is meant as spot counts and not as a position.
pub fn means_spot_counts(word: &str) -> bool {
    let numeric = word.chars().all(|sign| sign.is_ascii_digit() || " .,;-=".contains(sign));
    numeric && (!word.contains('.') || word.contains("..") || word.contains(','))
}

/// Reads a list such as `1..32,47`. Both ends of a range are included.
pub fn spot_counts(list: &str) -> Result<Vec<RangeInclusive<u32>>, String> {
    let form = || format!("{} is not a list of spot counts like 12 or 1..32,47", quote(list));
    let count = |text: &str| match (text.trim(), text.trim().parse()) {
        (_, Ok(spots @ 1..=MOST_SPOTS)) => Ok(spots),
        (text, _) if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err(format!("{}: a spot count is from 1 to {MOST_SPOTS}", quote(text)))
        }
        _ => Err(form()),
    };
    let range = |item: &str| {
        let ends = ["..=", "...", "..", "-"].iter().find_map(|between| item.split_once(between));
        let (first, last) = ends.unwrap_or((item, item));
        match (count(first)?, count(last)?) {
            (first, last) if first <= last => Ok(first..=last),
            (first, last) => Err(format!("{first}..{last} runs backwards: write {last}..{first}")),
        }
    };
    list.trim().trim_end_matches([',', ';']).split([',', ';']).map(range).collect()
}

/// What the Sprouts conjecture predicts. It fills a column and decides nothing.
fn predicted(spots: u32) -> Outcome {
    if spots % 6 < 3 { Outcome::Loss } else { Outcome::Win }
}

impl Workload for SproutsJob {
    fn rules(&self) -> &str {
        "sprouts, normal play"
    }

    fn targets(&self) -> &[Target] {
        &self.targets
    }

    fn is_settled(&self, finding: &Finding) -> bool {
        self.nimbers.is_settled(finding)
    }

    fn plan(&self, target: &Target) -> Result<Box<dyn Plan>, RunError> {
        self.nimbers.plan(&target.name)
    }

    fn engine(&self, resources: &Resources) -> Result<Arc<dyn Engine>, RunError> {
        Ok(self.nimbers.engine(resources.memory))
    }

    fn nimbers(&self) -> Option<&Nimbers> {
        Some(&self.nimbers)
    }

    fn columns(&self) -> Vec<Column> {
        let column = |key, title| Column { key, title };
        vec![
            column("target", "Position"),
            column("spots", "Spots"),
            column("outcome", "Outcome"),
            column("nimber", "Nimber"),
            column("predicted", "Conjecture"),
            column("agrees", "Agrees"),
            column("winning_move", "Winning move"),
        ]
    }

    fn row(&self, target: &Target, finding: &Finding) -> Row {
        let spots = spots_of(&target.name);
        let predicted = spots.map(|spots| json!(predicted(spots)));
        let agrees = predicted.as_ref().zip(finding.values.get("outcome")).map(|(a, b)| a == b);
        let mut row = Nimbers::row(&target.name, finding);
        row.insert("spots".into(), spots.into());
        row.insert("predicted".into(), predicted.into());
        row.insert("agrees".into(), agrees.into());
        row
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spot_counts_are_read_as_typed() {
        for list in ["1..3,47", " 1 .. 3 ; 47 ", "1-3,47,", "1..=3,47"] {
            assert!(means_spot_counts(list));
            assert_eq!(spot_counts(list), Ok(vec![1..=3, 47..=47]), "{list}");
        }
        for list in ["", "0", "9..3", "1..", "..3", "1,,2", "1..2..3", "-1", "1 2", "99999999999"] {
            assert!(means_spot_counts(list) && spot_counts(list).is_err(), "{list}");
        }
        assert!(!["1.2", "12!", "0*3", "22+1"].into_iter().any(means_spot_counts));
    }
}
