//! First estimates of the work that a land needs.

use super::drawing::{Drawing, FIRST_LETTER, ONE};
use super::moves;
use crate::games::Guess;

pub fn guess(drawing: &Drawing) -> Guess {
    let c = moves::count(drawing).max(1.0);
    let z: f32 = drawing.all_regions().iter().map(|region| f32::from(region.lone)).sum();
    let (r, b) = (f32::from(drawing.region_count), f32::from(drawing.boundary_count));
    let corners = drawing.corners.span(0, drawing.corner_count);
    let o = corners.iter().filter(|&&spot| spot == ONE).count() as f32;
    let l = corners.len() as f32 + o - f32::from(drawing.spot_count - FIRST_LETTER);
    let loss = 0.66 * c.powf(0.96) * (0.15 * z + 0.18 * r + 0.22 * b + 0.12 * o).min(50.0).exp();
    let win = c.powf(0.41) * (0.16 * z + 0.17 * r + 0.08 * l - 0.06 * b + 0.06 * o).min(50.0).exp();
    Guess { loss: [1.0, 1.2, 3.0, 4.0].map(|factor| factor * loss), win: [win; 4] }
}
