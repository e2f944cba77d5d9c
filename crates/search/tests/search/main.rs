//! Holds the searches to by-definition solvers, on real games.

mod misere;
mod nimber;
mod samples;
mod split;
mod support;
mod work_penalty;
