//! The true values of terms: from the table, or from a search where it has a gap.

use parking_lot::Mutex;

use super::bridge::{Bridge, Term};
use super::guesses::{self, Guesses};
use crate::facts::Facts;
use crate::{ProveError, Request};
use sprig_check::Nimber;
use sprig_check::certificate::theory::Theory;
use sprig_search::game::{self, Child, Children, Land};
use sprig_search::method::Tables;

/// The expansions of a term's first turn, and what each further round multiplies them by.
const FIRST_BUDGET: u64 = 1 << 12;
const GROWTH: u64 = 4;

pub struct Values<'a, B> {
    pub bridge: &'a B,
    tables: &'a Tables,
    request: &'a Request<'a>,
    /// The searchers that no thread is using.
    idle: Mutex<Vec<Facts<'a>>>,
}

impl<'a, B: Bridge> Values<'a, B> {
    pub fn new(bridge: &'a B, tables: &'a Tables, request: &'a Request) -> Values<'a, B> {
        Values { bridge, tables, request, idle: Mutex::default() }
    }

    /// The value of a term, if it takes no search.
    pub fn known(&self, term: &Term<B>) -> Result<Option<Nimber>, ProveError> {
        if self.bridge.scout().is_plain_loss(term) {
            return Ok(Some(0));
        }
        Ok(self.of_lands(&self.bridge.to_solver(term)?))
    }

    pub fn of_lands(&self, lands: &[Land]) -> Option<Nimber> {
        let table = &self.tables.table;
        lands.iter().try_fold(0, |sum, land| Some(sum ^ table.nimber_by_any_key(land)?.0))
    }

    /// The lands of a child that the table gives that value, as guesses. The solver's own moves find
    /// it sooner than the checker's would.
    pub fn solved_child(&self, lands: &[Land], value: Nimber) -> Option<Guesses> {
        let (table, mut children) = (&self.tables.table, Children::default());
        let land = lands.first().filter(|land| lands.len() == 1 && !table.game().too_wide(land))?;
        table.game().moves(land, &mut children);
        let value_of = |child: Child| {
            child.map(|land| table.nimber(land)).try_fold(0, |sum, it| Some(sum ^ it?.0))
        };
        let solved = children.iter().filter(|child| value_of(child.clone()) == Some(value));
        let cost =
            |child: &Child| child.clone().map(|land| table.game().size(land).pow(2)).sum::<u32>();
        let mut guesses = Guesses::default();
        for land in solved.min_by_key(cost)? {
            // As entries they cost nothing, which ends the look at the first move that fits.
            let terms = guesses::carry(self.bridge, land, table.nimber(land)?.0);
            terms.for_each(|(term, value)| guesses.add(term, value, true));
        }
        Some(guesses)
    }

    /// The value of a term, however long it takes.
    pub fn solve(&self, term: &Term<B>) -> Result<Nimber, ProveError> {
        let mut value = self.known(term)?;
        loop {
            match value {
                Some(value) => return Ok(value),
                None => value = self.search(term, u64::MAX)?,
            }
        }
    }

    /// The values of all terms but one, which is the last if the table has the others. The value of any
    /// term may be out of all reach, so the rest take turns under a growing budget, most for the first.
    pub fn all_but_one(&self, terms: &[Term<B>]) -> Result<Vec<Option<Nimber>>, ProveError> {
        let Some((last, others)) = terms.split_last() else { return Ok(Vec::new()) };
        let mut values = others.iter().map(|it| self.known(it)).collect::<Result<Vec<_>, _>>()?;
        values.push(if values.contains(&None) { self.known(last)? } else { None });
        let mut budget = FIRST_BUDGET;
        while values.iter().filter(|value| value.is_none()).count() > 1 {
            let open = terms.iter().zip(&mut values).filter(|(_, value)| value.is_none());
            for (turn, (term, value)) in open.enumerate() {
                *value = self.search(term, if turn == 0 { budget } else { budget / GROWTH })?;
                if value.is_some() {
                    break;
                }
            }
            budget = budget.saturating_mul(GROWTH);
        }
        Ok(values)
    }

    /// The value of a term. None if about `budget` expansions do not settle one of those that it tries.
    fn search(&self, term: &Term<B>, budget: u64) -> Result<Option<Nimber>, ProveError> {
        let (lands, mut value) = (self.bridge.to_solver(term)?, 0);
        // The search fails at its largest nimber, long before this could overflow.
        loop {
            match self.decide(&lands, value, budget)? {
                Some(false) => value += 1,
                verdict => return Ok(verdict.map(|_| value)),
            }
        }
    }

    /// Whether a sum has that value. None if about `budget` expansions do not tell.
    pub fn decide(
        &self,
        lands: &[Land],
        value: Nimber,
        budget: u64,
    ) -> Result<Option<bool>, ProveError> {
        let idle = self.idle.lock().pop();
        let mut facts =
            idle.unwrap_or_else(|| Facts::new(self.tables, self.request.seed, self.request.stop));
        let lands: Vec<&[u8]> = lands.iter().map(|land| &**land).collect();
        let verdict = facts.decide(&lands, game::Nimber(value), budget);
        self.idle.lock().push(facts);
        verdict
    }
}
