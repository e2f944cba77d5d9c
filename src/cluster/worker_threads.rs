//! A worker's threads during one epoch: one follows the log, one hears its peers, and the others
//! each take a unit, do it and report. None of them speaks for the process, so a long unit never
//! makes it look dead.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use async_nats::Subject;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use parking_lot::Mutex;
use rayon::prelude::*;
use sprig_search::machine;
use sprig_store::codec;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};

use super::access::{Link, RETRY_AFTER};
use super::log::Reader;
use super::process;
use super::streams::{Epoch, Stream, Trouble};
use super::wire::{self, LogEntry, Order, PeerNews, Refusal, Report};
use crate::run::RunError;
use crate::run::cluster_status::WorkerState;
use crate::run::split::{Bytes, PIECE_BYTES};
use crate::run::work_unit::{Reply, Unit, Verdict, Worker};
use crate::run::workload::{Engine, Facts};

/// How long one request for a unit stands.
const PULL_TIME: Duration = Duration::from_millis(500);
/// A lack of room for reports may pass within this time, as the coordinator takes the earlier ones.
const DRAINING_TIME: Duration = Duration::from_secs(30);
/// So many fit the smallest queue. A refusal sends only those again.
const REPORTS_IN_FLIGHT: usize = 4;

/// The messages of peers that may wait. Further ones are dropped.
const PEER_BACKLOG: usize = 32;

/// What the threads of a worker share.
pub struct WorkerEngine {
    pub tables: Arc<dyn Engine<Bytes>>,
    pub pool: rayon::ThreadPool,
    /// Marks its facts, so that it need not read them again in the log.
    pub origin: u64,
}

impl WorkerEngine {
    pub fn is_full(&self) -> bool {
        self.tables.gauges().is_full
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Working,
    /// Searches stop. A unit that is on its way here is still handed back.
    Leaving,
    /// No more units are wanted, but reports are.
    Reporting,
    Over,
}

/// What the threads tell the process.
pub enum Alert {
    Full,
    Refused(Refusal),
    Failed(RunError),
}

/// The work of the whole process.
#[derive(Default)]
pub struct WorkCount {
    pub units: AtomicU64,
    pub expansions: AtomicU64,
}

pub struct WorkerThreads {
    link: Link,
    epoch: Epoch,
    runtime: Handle,
    engine: Arc<WorkerEngine>,
    count: Arc<WorkCount>,
    alerts: mpsc::UnboundedSender<Alert>,
    stage: watch::Sender<Stage>,
    stop: AtomicBool,
    /// How much of the log is in the engine, and how long the log is known to be.
    read: watch::Sender<u64>,
    logged: AtomicU64,
    loaded: AtomicBool,
    /// For each thread that has a unit, where to speak of it.
    held: Mutex<HashMap<u64, Subject>>,
}

impl WorkerThreads {
    /// The engine is to have the log from entry `read + 1` on.
    pub fn new(
        link: &Link,
        epoch: Epoch,
        read: u64,
        engine: &Arc<WorkerEngine>,
        count: &Arc<WorkCount>,
        alerts: mpsc::UnboundedSender<Alert>,
    ) -> WorkerThreads {
        WorkerThreads {
            link: link.clone(),
            epoch,
            runtime: Handle::current(),
            engine: engine.clone(),
            count: count.clone(),
            alerts,
            stage: watch::Sender::new(Stage::Working),
            stop: AtomicBool::new(false),
            read: watch::Sender::new(read),
            logged: AtomicU64::new(0),
            loaded: AtomicBool::new(false),
            held: Mutex::default(),
        }
    }

    pub fn read(&self) -> u64 {
        *self.read.borrow()
    }

    pub fn logged(&self) -> u64 {
        self.logged.load(Relaxed)
    }

    pub fn note_length(&self, logged: u64) {
        self.logged.fetch_max(logged, Relaxed);
    }

    pub fn state(&self) -> WorkerState {
        match (self.loaded.load(Relaxed), self.held.lock().is_empty()) {
            (false, _) => WorkerState::Loading,
            (true, false) => WorkerState::Working,
            (true, true) => WorkerState::Idle,
        }
    }

    pub fn move_to(&self, stage: Stage) {
        self.stop.store(true, Relaxed);
        self.stage.send_replace(stage);
    }

    /// Tells the server that the units here are still being worked on.
    pub async fn keep_units(&self) {
        let held: Vec<Subject> = self.held.lock().values().cloned().collect();
        for subject in held {
            let _ = self.link.client.publish(subject, AckKind::Progress.into()).await;
        }
    }

    /// Blocks on `work`, but not past `stage`.
    fn until<T>(&self, stage: Stage, work: impl Future<Output = T>) -> Option<T> {
        let mut stages = self.stage.subscribe();
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                _ = stages.wait_for(|&now| now >= stage) => None,
                done = work => Some(done),
            }
        })
    }

    fn alert(&self, alert: Alert) {
        let _ = self.alerts.send(alert);
    }

    /// Runs the body of a thread. The process must not outlive a panic there, or it would keep a
    /// unit that nobody works on.
    pub fn guard(&self, body: impl FnOnce(&WorkerThreads)) {
        let _inside = self.runtime.enter();
        if catch_unwind(AssertUnwindSafe(|| body(self))).is_err() {
            self.alert(Alert::Failed(RunError::failed(
                "a thread crashed, which is a fault in sprig",
            )));
        }
    }

    /// The body of the thread that follows the log.
    pub fn follow(&self) {
        let (engine, length) = (self.engine.as_ref(), || self.logged());
        let mut reader = Reader::after(&self.link, self.epoch, self.read());
        while let Some(entry) = self.until(Stage::Leaving, reader.next(length)) {
            let learn = |frame| engine.tables.learn(frame).map(drop);
            let learnt = match &entry {
                Ok(LogEntry::Facts { origin, frames }) if *origin != engine.origin => {
                    match frames.len() {
                        ..=2 => frames.iter().try_for_each(learn),
                        _ => engine.pool.install(|| frames.par_iter().try_for_each(learn)),
                    }
                }
                Ok(_) => Ok(()),
                Err(refusal) => {
                    self.alert(Alert::Refused(refusal.clone()));
                    Ok(())
                }
            };
            self.read.send_replace(reader.read());
            if engine.is_full() {
                return self.alert(Alert::Full);
            } else if let Err(error) = learnt {
                return self.alert(Alert::Failed(error));
            }
        }
    }

    /// The body of the thread that hears the other workers.
    pub fn hear_peers(&self) {
        let subscribed = self.until(Stage::Leaving, self.link.client.subscribe(self.epoch.peers()));
        let Some(Ok(mut subscription)) = subscribed else { return };
        let (sender, mut backlog) = mpsc::channel(PEER_BACKLOG);
        let pump = self.runtime.spawn(async move {
            while let Some(message) = subscription.next().await {
                let _ = sender.try_send(message.payload);
            }
        });
        while let Some(Some(bytes)) = self.until(Stage::Leaving, backlog.recv()) {
            if let Ok((_, PeerNews { origin, message })) = wire::open(&bytes)
                && origin != self.engine.origin
                && let Err(error) = self.engine.tables.hear_peer(message)
            {
                self.alert(Alert::Failed(error));
                break;
            }
        }
        pump.abort();
    }

    async fn tell_peers(&self) {
        for message in &self.engine.tables.tell_peers() {
            let news = wire::seal(&PeerNews { origin: self.engine.origin, message });
            let _ = self.link.client.publish(self.epoch.peers(), news.into()).await;
        }
    }

    /// False if the threads are to stop first.
    fn catch_up(&self, length: u64) -> bool {
        self.note_length(length);
        let mut read = self.read.subscribe();
        self.until(Stage::Leaving, read.wait_for(|&read| read >= length)).is_some()
    }

    /// The body of a searching thread. Its `seed` also tells it from the others.
    pub fn search(&self, seed: u64) {
        let (mut worker, mut queue) = (self.engine.tables.worker(seed), None);
        while self.read() < self.logged() && self.catch_up(self.logged()) {}
        self.loaded.store(true, Relaxed);
        while !self.stop.load(Relaxed) {
            match self.until(Stage::Reporting, self.pull(&mut queue)) {
                Some(Ok(Some(message))) => {
                    self.held.lock().extend(message.reply.clone().map(|subject| (seed, subject)));
                    let reports = self.attend(&message, worker.as_mut());
                    self.until(Stage::Leaving, self.tell_peers());
                    self.until(Stage::Over, self.hand_in(&message, &reports));
                    self.held.lock().remove(&seed);
                    if self.engine.is_full() {
                        return self.alert(Alert::Full);
                    }
                }
                Some(Err(_)) => _ = self.until(Stage::Leaving, tokio::time::sleep(RETRY_AFTER)),
                _ => {}
            }
        }
    }

    async fn pull(&self, queue: &mut Option<PullConsumer>) -> Result<Option<Message>, Trouble> {
        let queue = match queue {
            Some(queue) => queue,
            None => queue.insert(self.epoch.queue(&self.link.streams, Stream::Units).await?),
        };
        queue.batch().max_messages(1).expires(PULL_TIME).messages().await?.next().await.transpose()
    }

    /// Does an order, and gives the sealed reports on it.
    fn attend(&self, message: &Message, worker: &mut dyn Worker<Bytes>) -> Vec<Vec<u8>> {
        let Order { unit, is_errand, attempt, after } = match wire::open(&message.payload) {
            Ok((_, order)) => order,
            Err(refusal) => {
                self.alert(Alert::Refused(refusal));
                return Vec::new();
            }
        };
        // The coordinator counts the losses, and decides whether the unit gets another chance.
        if message.info().is_ok_and(|info| info.delivered > 1) {
            return vec![wire::seal(&Report::Lost { unit: unit.id, attempt })];
        }
        let engine = self.engine.as_ref();
        let is_fit = engine.tables.vet(&unit.question).map_err(|it| self.alert(Alert::Failed(it)));
        let start = machine::thread_cpu_time();
        let mut reply = match is_fit.is_ok() && self.catch_up(after) {
            true if is_errand => Reply::new(unit.id, self.run_errand(&unit)),
            true => unit.perform(worker, &self.stop),
            false => Reply::new(unit.id, Verdict::Open),
        };
        let thread_cpu = machine::thread_cpu_time() - start;
        if matches!(reply.verdict, Verdict::Failed(_)) && engine.is_full() {
            reply.verdict = Verdict::Open;
        }
        self.count.units.fetch_add(1, Relaxed);
        self.count.expansions.fetch_add(reply.expansions, Relaxed);
        let mut frames = Vec::new();
        engine.tables.facts(Facts::New, &mut |frame| frames.push(frame));
        let facts = wire::pieces(frames.into_iter());
        let facts = facts.map(|frames| Report::Facts { origin: engine.origin, frames });
        facts
            .chain([Report::Done { reply, thread_cpu }])
            .map(|report| wire::seal(&report))
            .collect()
    }

    fn run_errand(&self, unit: &Unit<Bytes>) -> Verdict<Bytes> {
        let pieces = Pieces { threads: self, unit: unit.id, mark: process::unique(), offset: 0 };
        let (mark, mut file) = (pieces.mark, BufWriter::with_capacity(PIECE_BYTES, pieces));
        let done = self.engine.tables.run_errand(&unit.question, &self.stop, &mut file);
        match done.and_then(|()| file.flush().map_err(RunError::failed)) {
            Ok(()) => Verdict::Answered(codec::encode(&mark)),
            Err(_) if self.stop.load(Relaxed) => Verdict::Open,
            Err(error) => Verdict::Failed(error.to_string()),
        }
    }

    /// The unit leaves the queue only once the server has its reports.
    async fn hand_in(&self, message: &Message, reports: &[Vec<u8>]) {
        self.report_until_taken(reports).await;
        let _ = message.ack().await;
    }

    async fn report_until_taken(&self, reports: &[Vec<u8>]) {
        for window in reports.chunks(REPORTS_IN_FLIGHT) {
            let start = Instant::now();
            while let Err(trouble) = self.report(window).await {
                if start.elapsed() > DRAINING_TIME {
                    self.link.note(trouble.as_ref());
                }
                tokio::time::sleep(RETRY_AFTER).await;
            }
        }
    }

    pub async fn report(&self, reports: &[Vec<u8>]) -> Result<(), Trouble> {
        let mut acks = Vec::new();
        for report in reports {
            let subject = self.epoch.subject(Stream::Reports);
            acks.push(self.link.streams.publish(subject, report.clone().into()).await?);
        }
        for ack in acks {
            ack.await?;
        }
        Ok(())
    }
}

/// Sends the file of an errand to the coordinator as it is written.
#[derive(Clone, Copy)]
struct Pieces<'a> {
    threads: &'a WorkerThreads,
    unit: u64,
    mark: u64,
    offset: u64,
}

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (Pieces { threads, unit, mark, offset }, length) =
            (*self, bytes.len().min(PIECE_BYTES));
        let piece =
            [wire::seal(&Report::Piece { unit, mark, offset, bytes: bytes[..length].into() })];
        threads
            .until(Stage::Leaving, threads.report_until_taken(&piece))
            .ok_or(io::ErrorKind::BrokenPipe)?;
        self.offset += length as u64;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
