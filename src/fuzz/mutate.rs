//! A seeded mutation fuzzer. The tests of the binary include this file too.
//!
//! `SPRIG_FUZZ_SECONDS` makes each fuzz test run for that long, and `SPRIG_FUZZ_SEED` varies it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

const LONGEST: usize = 1 << 12;
const MOST_KEPT: usize = 256;
/// Signs and numbers at which readers take another path, with a space between them.
const TOKENS: &str = "\n \r \t \0 \" ' # // , ; . .. - + | * ! @ ( ) [ ] { } = x / é … – İ \u{FEFF} \
                      0 1 -1 62 63 255 256 2000 65536 2147483647 4294967296 18446744073709551615 1e999";

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().expect("a whole number"))
}

/// Gives `read` the `samples` and then `rounds` mutants of them. It tells whether it took the input,
/// and those that it takes are mutated further. It must take every sample.
pub fn fuzz(samples: &[impl AsRef<[u8]>], rounds: u64, mut read: impl FnMut(&[u8]) -> bool) {
    let mut pool: Vec<Vec<u8>> = samples.iter().map(|sample| sample.as_ref().to_vec()).collect();
    let mut read = |input: &[u8]| {
        catch_unwind(AssertUnwindSafe(|| read(input)))
            .unwrap_or_else(|_| panic!("the input was b\"{}\"", input.escape_ascii()))
    };
    for sample in &pool {
        assert!(read(sample), "refused the sample b\"{}\"", sample.escape_ascii());
    }
    let mut chance = Rng::with_seed(setting("SPRIG_FUZZ_SEED").unwrap_or(1));
    let end = setting("SPRIG_FUZZ_SECONDS").map(|time| Instant::now() + Duration::from_secs(time));
    let (mut tried, mut taken, mut slowest) = (0, 0, (Duration::ZERO, Vec::new()));
    while end.map_or(tried < rounds, |end| Instant::now() < end) {
        let among = if chance.bool() { samples.len() } else { pool.len() };
        let mut input = pool[chance.usize(..among)].clone();
        for _ in 0..[1, 1, 2, 5][chance.usize(..4)] {
            let other = &pool[chance.usize(..pool.len())];
            mutate(&mut input, other, &mut chance);
        }
        let start = Instant::now();
        let was_taken = read(&input);
        (tried, taken) = (tried + 1, taken + u64::from(was_taken));
        slowest = slowest.max((start.elapsed(), input.clone()));
        if was_taken && pool.len() < MOST_KEPT {
            pool.push(input);
        } else if was_taken {
            pool[chance.usize(samples.len()..MOST_KEPT)] = input;
        }
    }
    let (time, input) = (slowest.0, slowest.1.escape_ascii().to_string());
    println!("took {taken} of {tried} inputs. The slowest, in {time:.1?}, was b\"{input:.300}\"");
    assert!(0 < taken && taken < tried, "the mutants must reach both sides of the reader");
}

fn mutate(input: &mut Vec<u8>, other: &[u8], chance: &mut Rng) {
    let mut range = |length: usize| {
        let start = chance.usize(..=length);
        start..length.min(start + [0, 1, 1, 1, 3, 20][chance.usize(..6)])
    };
    let (mut place, piece) = (range(input.len()), &other[range(other.len())]);
    let token = chance.choice(TOKENS.split(' ').chain([" "]).collect::<Vec<_>>());
    let new = match chance.u8(..20) {
        // The next number is the likeliest thing to change and leave the rest readable.
        16.. => {
            let run = |from: usize, digits| {
                from + input[from..].iter().take_while(|it| it.is_ascii_digit() == digits).count()
            };
            let start = run(place.start, false);
            place = start..run(start, true);
            (chance.u64(..) >> [chance.u8(..64), 59, 62][chance.usize(..3)]).to_string().into()
        }
        0..2 => Vec::new(),
        2..4 => vec![chance.u8(..)],
        4 => vec![chance.u8(250..); chance.usize(1..10)],
        5..7 => input[place.clone()].iter().map(|byte| byte ^ 1 << chance.u8(..8)).collect(),
        7..10 => token.unwrap_or_default().into(),
        10..14 => piece.to_vec(),
        14 => input[place.clone()].repeat(2 << chance.u8(..8)),
        _ => return input.truncate(place.start),
    };
    input.splice(place, new);
    input.truncate(LONGEST);
}
