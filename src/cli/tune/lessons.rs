//! Files of lessons: a JSON array a line, with the land in its notation.

use crate::games::Game;
use crate::games::lesson::{Cost, Lesson};
use crate::games::sprouts::Sprouts;

type Line<'a> = (&'a str, u8, u8, [Option<Cost>; 4]);

pub fn encode(lessons: &[Lesson]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Lesson { land, excluded, given_up, costs } in lessons {
        let line: Line<'_> = (&Sprouts.write(land), *excluded, *given_up, *costs);
        serde_json::to_writer(&mut bytes, &line).expect("numbers and text serialise");
        bytes.push(b'\n');
    }
    bytes
}

pub fn decode(bytes: &[u8]) -> Result<Vec<Lesson>, String> {
    let mut lessons = Vec::new();
    for line in serde_json::Deserializer::from_slice(bytes).into_iter::<Line<'_>>() {
        let (text, excluded, given_up, costs) = line.map_err(|error| error.to_string())?;
        let lands = Sprouts.parse(text).map_err(|error| format!("{text}: {error}"))?;
        lessons.extend(lands.into_iter().map(|land| Lesson { land, excluded, given_up, costs }));
    }
    Ok(lessons)
}

/// Makes one lesson of all those on a land. Later costs replace earlier ones.
pub fn merge(mut lessons: Vec<Lesson>) -> Vec<Lesson> {
    lessons.sort_by(|one, other| one.land.cmp(&other.land));
    lessons.dedup_by(|later, kept| {
        if later.land != kept.land {
            return false;
        }
        kept.excluded |= later.excluded;
        let solved = kept.excluded.count_ones() == 4;
        kept.given_up = if solved { 0 } else { (kept.given_up | later.given_up) & !kept.excluded };
        kept.costs = std::array::from_fn(|heap| later.costs[heap].or(kept.costs[heap]));
        true
    });
    lessons
}
