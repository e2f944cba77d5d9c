//! The scale of an axis, and round numbers to mark it with.

/// An axis has about this many steps at most.
const MOST_STEPS: f64 = 7.0;

pub struct Axis {
    /// Its ends, as logarithms on a log scale.
    ends: (f64, f64),
    log: bool,
    /// Values, each with its label.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Whole powers of ten around values of 1 and more.
    pub fn log((least, most): (f64, f64)) -> Axis {
        let low = least.log10().floor();
        let decades = (most.log10().ceil() - low).max(1.0);
        let step = (decades / MOST_STEPS).ceil();
        let high = low + (decades / step).ceil() * step;
        let values = steps(low, high, step).map(|power| 10f64.powf(power).round());
        let ticks = values.map(|value| (value, short(value)));
        Axis { ends: (low, high), log: true, ticks: ticks.collect() }
    }

    /// From 0 up to a round number. No step is finer than `finest`.
    pub fn from_zero(most: f64, finest: f64) -> Axis {
        let most = most.max(finest);
        let rough = (most / MOST_STEPS).max(finest);
        let unit = 10f64.powf(rough.log10().floor());
        let step = unit * [1.0, 2.0, 5.0].into_iter().find(|k| k * unit >= rough).unwrap_or(10.0);
        let high = (most / step).ceil() * step;
        Axis::linear((0.0, high), steps(0.0, high, step))
    }

    /// For spots, cells or pegs. The steps suit a period of six.
    pub fn sizes((least, most): (f64, f64)) -> Axis {
        let rough = (most - least) / (MOST_STEPS + 3.0);
        let step = [1.0, 2.0, 3.0].into_iter().find(|&step| step >= rough);
        let step = step.unwrap_or_else(|| 6.0 * (rough / 6.0).log2().ceil().max(0.0).exp2());
        let room = ((most - least) / 40.0).max(0.5);
        Axis::linear((least - room, most + room), steps((least / step).ceil() * step, most, step))
    }

    fn linear(ends: (f64, f64), ticks: impl Iterator<Item = f64>) -> Axis {
        Axis { ends, log: false, ticks: ticks.map(|value| (value, short(value))).collect() }
    }

    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let (value, (low, high)) = (if self.log { value.log10() } else { value }, self.ends);
        (value - low) / (high - low)
    }
}

fn steps(first: f64, last: f64, step: f64) -> impl Iterator<Item = f64> {
    let count = ((last - first) / step + 1e-6) as usize;
    (0..=count).map(move |index| first + index as f64 * step)
}

/// `0.25`, `500`, `1.5k`, `20M`.
fn short(value: f64) -> String {
    let prefixes = [(1e18, "E"), (1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, prefix) = prefixes.into_iter().find(|&(unit, _)| value >= unit).unwrap_or((1.0, ""));
    format!("{}{prefix}", (value / unit * 1e3).round() / 1e3)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.ticks.iter().map(|(_, label)| &**label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(&Axis::from_zero(2.3e6, 1.0)), "0 500k 1M 1.5M 2M 2.5M");
        assert_eq!(labels(&Axis::from_zero(0.29, 0.001)), "0 0.05 0.1 0.15 0.2 0.25 0.3");
        assert_eq!(labels(&Axis::from_zero(0.0, 1.0)), "0 1");
        assert_eq!(labels(&Axis::sizes((1.0, 47.0))), "6 12 18 24 30 36 42");
        assert_eq!(labels(&Axis::sizes((5.0, 5.0))), "5");
        assert_eq!(labels(&Axis::log((1.0, 1.0))), "1 10");
        assert_eq!(labels(&Axis::log((30.0, 4e5))), "10 100 1k 10k 100k 1M");
    }

    #[test]
    fn every_value_and_tick_lies_on_its_axis() {
        let mut chance = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let mut value = || (chance.u64(..) >> chance.u32(14..64)).max(1) as f64;
            let (one, other) = (value(), value());
            let span = (one.min(other), one.max(other));
            for axis in [Axis::log(span), Axis::sizes(span), Axis::from_zero(span.1, 1.0)] {
                assert!((1..=11).contains(&axis.ticks.len()), "{span:?}");
                for value in axis.ticks.iter().map(|tick| tick.0).chain([one, other]) {
                    assert!((-1e-9..1.0 + 1e-9).contains(&axis.share(value)), "{value} {span:?}");
                }
            }
        }
    }
}
