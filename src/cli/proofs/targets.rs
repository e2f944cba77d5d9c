//! Targets as text, read without the solver's parser: spot counts, ranges and positions.

use crate::cli::Failure;
use crate::games::cram::rectangles;
use crate::games::surfaces::Surface;
use crate::proof::check::start_position;
use crate::text::plain_punctuation;

const MOST_SPOTS: usize = 1000;

/// Reads `sphere`, `T2` or `P1` as a number of handles, or of cross-caps if negative.
pub fn parse_surface(text: &str) -> Result<i32, String> {
    text.parse().map(Surface::genus)
}

/// The positions that the arguments name. Spot counts are start positions on the given surface.
pub fn positions(arguments: &[String], genus: i32) -> Result<Vec<String>, Failure> {
    let mut positions = Vec::new();
    for argument in arguments {
        let argument = plain_punctuation(argument);
        for target in argument.split(',').map(str::trim).filter(|target| !target.is_empty()) {
            if target.contains(['x', 'X'])
                && let Ok(Some(boards)) = rectangles(target)
            {
                positions.extend(boards);
                continue;
            }
            let ends = ["..=", "..", "-"].iter().find_map(|between| target.split_once(between));
            let (first, last) = ends.unwrap_or((target, target));
            let digits = |end: &str| end.trim().bytes().all(|sign| sign.is_ascii_digit());
            if !digits(first) || !digits(last) || target == ".." {
                positions.push(target.to_string());
                continue;
            }
            match (first.trim().parse(), last.trim().parse()) {
                (Ok(first), Ok(last)) if 1 <= first && first <= last && last <= MOST_SPOTS => {
                    positions.extend((first..=last).map(|spots| start_position(spots, genus)));
                }
                _ => {
                    return Err(Failure::BadInput(format!(
                        "'{target}' is not a spot count from 1 to {MOST_SPOTS}, or a rising range \
                         of them like 1..20"
                    )));
                }
            }
        }
    }
    Ok(positions)
}
