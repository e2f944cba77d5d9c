//! Progress on standard error: a bar on a terminal, and a line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use crate::cli::output::note;

const BETWEEN_LOG_LINES: Duration = Duration::from_secs(10);

pub struct Meter {
    bar: ProgressBar,
    logged: Mutex<Instant>,
}

impl Meter {
    /// Counts up to `total` things.
    pub fn counting(what: &'static str, total: usize) -> Meter {
        let bar = ProgressBar::new(total as u64).with_message(what);
        Meter::new(bar, "{msg} {wide_bar} {pos}/{len}, {eta} left")
    }

    /// Shows a line that changes.
    pub fn open_ended() -> Meter {
        Meter::new(ProgressBar::new_spinner(), "{spinner} {elapsed} {msg}")
    }

    fn new(bar: ProgressBar, template: &str) -> Meter {
        let style = ProgressStyle::with_template(template).expect("the templates are fixed");
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        Meter { bar, logged: Mutex::new(Instant::now()) }
    }

    pub fn tick(&self) {
        self.bar.inc(1);
        let total = self.bar.length().unwrap_or(0);
        self.log(|| format!("{} {}/{total}", self.bar.message(), self.bar.position()));
    }

    pub fn show(&self, text: String) {
        self.log(|| text.clone());
        self.bar.set_message(text);
    }

    fn log(&self, line: impl FnOnce() -> String) {
        let due = |logged: &_| self.bar.is_hidden() && Instant::elapsed(logged) > BETWEEN_LOG_LINES;
        if let Some(mut logged) = self.logged.try_lock().filter(|logged| due(logged)) {
            *logged = Instant::now();
            note(line());
        }
    }
}
