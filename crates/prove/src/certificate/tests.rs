use std::collections::HashMap;
use std::io::{Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::{Goal, ProveError, Request, certify};
use sprig_check::lines::Input;
use sprig_check::{CheckError, Limits, Outcome, Proof};
use sprig_cram::rules::Cram;
use sprig_search::game::{Children, Game, Land, Nimber, PositionError};
use sprig_search::method::Method;
use sprig_search::misere::Misere;
use sprig_search::nimber::Table;
use sprig_sprouts::plane::Sprouts;
use sprig_sprouts::surfaces::Surfaces;

static NEVER: AtomicBool = AtomicBool::new(false);
const MEMORY: u64 = 64 << 20;

/// A game in one convention, with a solver that works by the definition alone.
struct Variant {
    game: sprig_check::Game,
    plain: Arc<dyn Game>,
    method: Method,
    values: parking_lot::Mutex<HashMap<Vec<Land>, u8>>,
}

impl Variant {
    fn new(game: sprig_check::Game, plain: impl Game + 'static, method: Method) -> Variant {
        Variant { game, plain: Arc::new(plain), method, values: Default::default() }
    }

    fn sprouts(plain: impl Game + 'static) -> Variant {
        Variant::new(sprig_check::Game::Sprouts, plain, Method::ProofNumbers)
    }

    fn cram() -> Variant {
        Variant::new(sprig_check::Game::Cram, Cram, sprig_cram::search::METHOD)
    }

    fn misere(self, small: u32) -> Variant {
        Variant { method: Method::Misere(Arc::new(Misere::new(self.plain.clone(), small))), ..self }
    }

    /// The least value that no child has. The ended game has 1 in misère play.
    fn value(&self, mut lands: Vec<Land>) -> u8 {
        let is_misere = self.method.misere().is_some();
        if lands.is_empty() || lands.len() > 1 && !is_misere {
            return lands.into_iter().fold(is_misere.into(), |sum, it| sum ^ self.value(vec![it]));
        }
        lands.sort();
        if let Some(&value) = self.values.lock().get(&lands) {
            return value;
        }
        let mut reached = Vec::new();
        for moved in 0..lands.len() {
            let mut children = Children::default();
            self.plain.moves(&lands[moved], &mut children);
            let rest = [&lands[..moved], &lands[moved + 1..]].concat();
            reached.extend(
                children
                    .distinct()
                    .into_iter()
                    .map(|it| Nimber(self.value([it, rest.clone()].concat()))),
            );
        }
        *self.values.lock().entry(lands).or_insert(Nimber::mex(reached).0)
    }

    fn value_of(&self, position: &str) -> u8 {
        self.value(self.plain.parse(position).unwrap())
    }

    /// Every other target asks for its exact value.
    fn goals(&self, targets: &[&str]) -> Vec<(String, Goal)> {
        let goal = |(index, target): (usize, &&str)| match self.value_of(target) {
            1.. if index % 2 == 0 => (target.to_string(), Goal::Win),
            value => (target.to_string(), Goal::Nimber(Nimber(value))),
        };
        targets.iter().enumerate().map(goal).collect()
    }

    fn table(&self) -> Arc<Table> {
        let game: Arc<dyn Game> = match &self.method {
            Method::Misere(form) => form.clone(),
            _ => self.plain.clone(),
        };
        Arc::new(Table::new(game, MEMORY))
    }

    fn request<'a>(&'a self, table: &'a Arc<Table>, targets: &'a [(String, Goal)]) -> Request<'a> {
        let (game, method, report) = (self.game, &self.method, &|_| {});
        Request { game, table, method, targets, seed: 0, memory: MEMORY, stop: &NEVER, report }
    }

    /// A certificate from an empty table, which is all gaps.
    fn certificate(&self, targets: &[&str]) -> Vec<u8> {
        bytes(&self.request(&self.table(), &self.goals(targets))).unwrap()
    }

    /// Holds what an accepted certificate says to the definition.
    fn audit(&self, proof: &Proof, text: &str) {
        let entries = text.lines().filter_map(|line| Some(line.split_once(" is ")?.0));
        let claims = proof.claims(None);
        let plain = entries.filter(|it| !it.contains('t') && !it.starts_with("claim"));
        let settled = plain.map(|it| (it.to_string(), proof.settle(it).unwrap()));
        for (position, claim) in settled.filter_map(|(it, claim)| Some((it, claim?))).chain(claims)
        {
            let value = self.value_of(&position);
            assert_eq!(claim.outcome == Outcome::Loss, value == 0, "{position}\n{text}");
            assert!(claim.nimber.is_none_or(|nimber| nimber == value), "{position}\n{text}");
        }
    }
}

fn bytes(request: &Request) -> Result<Vec<u8>, ProveError> {
    let mut bytes = Vec::new();
    certify(request, &std::env::temp_dir())?.file.write(&mut bytes)?;
    Ok(bytes)
}

fn check(bytes: &[u8]) -> Result<Proof, CheckError> {
    Proof::read(Input::new("f", bytes), Input::lines, &Limits::memory(MEMORY))
}

fn unpack(bytes: &[u8]) -> String {
    let mut text = String::new();
    MultiGzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    text
}

fn pack(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// A certificate for each kind of game and of lemma.
static SAMPLES: LazyLock<Vec<(Variant, Vec<u8>)>> = LazyLock::new(|| {
    let sample = |variant: Variant, targets: &[&str]| {
        let certificate = variant.certificate(targets);
        (variant, certificate)
    };
    vec![
        sample(Variant::sprouts(Sprouts), &["0*4", "0*3", "0*2+0.12", "!", "0*2.A|1.A", "0*2+0*2"]),
        sample(Variant::sprouts(Surfaces::LIMITED), &["0*3@-1", "0*2@-2", "0*3@1"]),
        sample(Variant::cram(), &["3x4", "3x5", "2x2+1x4", "4x4"]),
        sample(Variant::sprouts(Surfaces::LIMITED).misere(5), &["0*3", "0*2+0", "!", "0*2@-1"]),
        sample(Variant::cram().misere(5), &["3x4", "2x5", "2x2+2x2"]),
    ]
});

#[test]
fn every_game_gets_a_certificate_that_agrees_with_the_definition() {
    for (variant, bytes) in SAMPLES.iter() {
        let (proof, text) = (check(bytes).unwrap(), unpack(bytes));
        assert!(proof.claims(None).len() >= 3 && text.contains(" move "), "{text}");
        variant.audit(&proof, &text);
    }
    let has = |sample: usize, word| unpack(&SAMPLES[sample].1).contains(word);
    assert!(has(0, "\nlimb ") && has(3, "\nland ") && has(4, "\nland "));
}

#[test]
fn no_byte_can_be_changed_or_cut_unseen() {
    let whole = &SAMPLES[2].1;
    for at in 0..whole.len() {
        assert!(check(&whole[..at]).is_err(), "cut at {at}");
        let mut changed = whole.clone();
        changed[at] ^= 1;
        assert!(check(&changed).is_err(), "changed at {at}");
    }
    assert!(check(&[whole, &b"\n"[..]].concat()).is_err());
    assert!(check(&[&whole[..], whole].concat()).is_err());
}

#[test]
fn every_false_value_and_every_false_heap_is_caught() {
    for (_, bytes) in SAMPLES.iter() {
        let text = unpack(bytes);
        for line in text.lines().filter(|it| it.contains(" is ") || it.starts_with("limb ")) {
            let (start, value) = line.rsplit_once(' ').unwrap();
            let forged = format!("\n{start} {}\n", value.parse::<u8>().unwrap() ^ 1);
            let error = check(&pack(&text.replace(&format!("\n{line}\n"), &forged))).err();
            assert!(matches!(error, Some(CheckError::Flaw(_))), "{line}: {error:?}");
        }
    }
}

/// Changes one line: drops it, moves it, or gives it a word or a sign of another.
fn alter(lines: &mut Vec<String>, (kind, [line, other, word, sign]): (u8, [Index; 4])) {
    let (line, other) = (4 + line.index(lines.len() - 5), 4 + other.index(lines.len() - 5));
    let mut words: Vec<String> = lines[line].split(' ').map(String::from).collect();
    let word = word.index(words.len());
    match kind {
        0 => return drop(lines.remove(line)),
        1 => return lines.swap(line, other),
        2 => return lines.insert(line, "forget".into()),
        3 => words[word] = lines[other].split(' ').nth(word).unwrap_or("0").into(),
        4 => *words.last_mut().unwrap() = sign.index(6).to_string(),
        _ => {
            let at = other % words[word].len().max(1);
            let signs = ["", "1", "2", "G", ".", "|", "+", "A", "@-1", "é", " "];
            if words[word].is_ascii() && !words[word].is_empty() {
                words[word].replace_range(at..=at, sign.get::<&str>(&signs));
            }
        }
    }
    lines[line] = words.join(" ");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_altered_certificate_is_refused_or_true(
        sample: Index,
        changes in prop::collection::vec((0..7u8, any::<[Index; 4]>()), 1..3),
    ) {
        let (variant, bytes) = sample.get(&SAMPLES[..]);
        let mut lines: Vec<String> = unpack(bytes).lines().map(String::from).collect();
        changes.into_iter().for_each(|change| alter(&mut lines, change));
        let is_entry = |line: &&String| line.contains(" is ") && !line.starts_with("claim");
        lines[3] = format!("entries {}", lines.iter().filter(is_entry).count());
        let text = lines.join("\n");
        if let Ok(proof) = check(&pack(&text)) {
            variant.audit(&proof, &text);
        }
    }
}

#[test]
fn absurd_certificates_get_an_error_with_their_place() {
    let head = "sprig certificate 1\ngame sprouts\nplay normal\nentries 1\n";
    for (body, message) in [
        ("0*2000 is 0\nend\n", "line 5: the entry '0*2000 is 0' fails: its child"),
        ("22 not 0 move 18446744073709551615\nend\n", "there is no move"),
        ("22 not 1 move 0\nend\n", "that move leaves *0"),
        ("0 not 1 move 0\nAB|AB is 1\nend\n", "line 5"),
        ("AB|AB is 1\n0 not 1 move 0\nforget\nclaim 0 wins\nend\n", "line 8"),
        ("22 is 1\n22 is 1\nend\n", "its header says 1"),
        ("22 is 1\n", "f is cut short"),
        ("22 is 1\nend\nend\n", "nothing may follow"),
        ("22 is 256\nend\n", "line 5: '256' is not a value"),
        ("22+22 is 0\nend\n", "expected one land"),
        ("limb 0*9.A = A 0\nend\n", "at most 12 lives"),
        ("limb 2A = 0.A 0\nend\n", "may not add lives"),
        ("limb 1.1.A = 2A 0\nlimb 1.1.A = 2A 1\nend\n", "line 5"),
        ("22 is 1\nlimb 1A = 2A 0\nend\n", "line 6: expected a line like"),
        (&"2".repeat(1 << 20), "longer than the limit"),
    ] {
        let error = check(&pack(&format!("{head}{body}"))).err().unwrap().to_string();
        assert!(error.contains(message), "{body:.80}: {error}");
    }
    let newer = check(&pack("sprig certificate 2\n")).err().unwrap();
    assert!(newer.to_string().contains("needs a newer sprig"));
    let many = pack(&format!("{head}{}end\n", "claim ! is 0\n".repeat(10_000)));
    let full = Proof::read(Input::new("f", &many[..]), Input::lines, &Limits::memory(1 << 20));
    assert!(matches!(full, Err(CheckError::Full { .. })));
}

/// Sprouts with one more limb rule, which is false: it takes `0.1A` for `2A`.
struct FalseLemma;

impl Game for FalseLemma {
    fn parse(&self, text: &str) -> Result<Vec<Land>, PositionError> {
        Sprouts.parse(text)
    }

    fn write(&self, land: &[u8]) -> String {
        Sprouts.write(land)
    }

    fn moves(&self, land: &[u8], children: &mut Children) {
        Sprouts.moves(land, children);
    }

    fn size(&self, land: &[u8]) -> u32 {
        Sprouts.size(land)
    }

    fn simplify(&self, land: &[u8], simple: &mut Vec<u8>) -> Option<Nimber> {
        let with = |spots, limb| Sprouts.parse(&format!("0*{spots}.A|{limb}")).unwrap().remove(0);
        let spots =
            self.size(land).checked_sub(6).filter(|lives| lives % 3 == 0 && *lives > 0)? / 3;
        (*with(spots, "0.1A") == *land).then(|| {
            *simple = with(spots, "2A").to_vec();
            Nimber::ZERO
        })
    }
}

#[test]
fn the_solvers_limbs_with_two_ports_become_lemmas() {
    let variant = Variant::sprouts(Sprouts);
    let text =
        unpack(&bytes(&variant.request(&variant.table(), &[("0*8".into(), Goal::LOSS)])).unwrap());
    assert!(text.lines().any(|line| line.starts_with("limb 0.AB = ")), "{text:.2000}");
}

#[test]
fn a_solver_with_a_false_lemma_is_caught() {
    let variant = Variant::sprouts(FalseLemma);
    let goals = [("0*2.A|0.1A".into(), Goal::Nimber(Nimber(variant.value_of("0*2.A|2A"))))];
    let error = bytes(&variant.request(&variant.table(), &goals)).unwrap_err();
    assert!(matches!(&error, ProveError::Rejected(flaw) if flaw.contains("'limb 0.")), "{error}");
}

#[test]
fn false_goals_false_facts_a_stop_and_a_full_memory_are_told_apart() {
    let variant = Variant::sprouts(Sprouts);
    let (table, goals) = (variant.table(), variant.goals(&["0*4"]));
    let request = variant.request(&table, &goals);
    for (target, goal) in [("0*2", Goal::Win), ("0*3", Goal::LOSS), ("!", Goal::Win)] {
        let targets = &[goals[0].clone(), (target.into(), goal)];
        let error = bytes(&Request { targets, ..request }).unwrap_err();
        assert!(matches!(&error, ProveError::FalseTarget(it) if it == target), "{error}");
    }
    let stop = &AtomicBool::new(true);
    assert!(matches!(bytes(&Request { stop, ..request }), Err(ProveError::Stopped)));
    assert!(matches!(bytes(&Request { memory: 1 << 10, ..request }), Err(ProveError::Full)));
    for (land, nimber) in [("0*4", 0), ("0*2", 1), ("22", 2)] {
        let (table, goals) = (variant.table(), [(land.into(), Goal::Nimber(Nimber(nimber)))]);
        table.learn(&Sprouts.parse(land).unwrap()[0], Nimber(nimber)).unwrap();
        let error = bytes(&variant.request(&table, &goals)).unwrap_err();
        assert!(matches!(error, ProveError::FalseFact(_)), "{land}: {error}");
    }
}

#[test]
fn little_memory_gives_blocks_and_threads_change_nothing() {
    let variant = Variant::sprouts(Sprouts);
    let goals = [("0*12".into(), Goal::LOSS), ("0*11".into(), Goal::Win)];
    let table = variant.table();
    let request = Request { memory: 1 << 20, ..variant.request(&table, &goals) };
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| bytes(&request)).unwrap()
    };
    // Each proof closes gaps, until the table has none left on its way.
    let mut solved = 0;
    while std::mem::replace(&mut solved, table.stats().nimbers) != solved || solved == 0 {
        on(1);
    }
    let text = unpack(&on(1));
    assert!(text.contains("\nforget\n"));
    // A lemma spells its limb as some thread first met it.
    let body = |text: &str| text.lines().filter(|it| !it.starts_with("limb ")).collect::<String>();
    assert_eq!(body(&text), body(&unpack(&on(3))));
}

#[test]
fn a_land_that_was_solved_under_its_second_key_is_not_solved_again() {
    let variant = Variant::sprouts(Sprouts);
    let spellings = ["0*3.A.B|0*3.A|0*4.B", "0*3.A.B|0*4.A|0*3.B"];
    let keys = spellings.map(|it| Sprouts.parse(it).unwrap().remove(0));
    assert_ne!(keys[0], keys[1]);
    let (table, goals) = (variant.table(), [(spellings[0].into(), Goal::LOSS)]);
    table.learn(&keys[1], Nimber::ZERO).unwrap();
    bytes(&variant.request(&table, &goals)).unwrap();
    assert_eq!(table.nimber(&keys[0]), None);

    // The same counts in another order, and another land.
    let other = Sprouts.parse("0*4.A.B|0*3.A|0*3.B").unwrap().remove(0);
    assert!(Sprouts.lookalikes(&other).contains(&keys[1]));
    assert_eq!(table.nimber_by_any_key(&other), None);
}

#[test]
fn a_sum_is_proved_without_the_nimber_of_its_hardest_land_when_that_is_the_smaller() {
    let variant = Variant::sprouts(Sprouts);
    let (table, goals) = (variant.table(), [("0*4.1A|0*3.A+0*9".into(), Goal::Win)]);
    bytes(&variant.request(&table, &goals)).unwrap();
    let nimber = |land| table.nimber(&Sprouts.parse(land).unwrap()[0]);
    assert_eq!((nimber("0*4.1A|0*3.A"), nimber("0*9")), (None, Some(Nimber(1))));
}
