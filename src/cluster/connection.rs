//! The coordinator's connection, on a thread of its own.
//!
//! It mends nothing. After any trouble it connects again and starts a new epoch: new streams, with
//! the log made from the run folder. So a restart, a wiped store and a partition are all one case.

use std::cell::Cell;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use async_nats::Subscriber;
use async_nats::jetstream::consumer::pull::MessagesErrorKind;
use async_nats::jetstream::context::PublishAckFuture;
use crossbeam::channel::{Sender, TrySendError};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};

use super::access::{Access, Link, RETRY_AFTER};
use super::limits;
use super::streams::{self, Epoch, Stream, Trouble};
use super::wire::{self, Beat, LogEntry, Offer, Order, Refusal, Report};
use crate::run::RunError;
use crate::run::split::PIECE_BYTES;
use sprig_store::{Frame, Kind, SavedRun};

/// Messages that may be on their way, in each direction.
const WINDOW: usize = 16;
/// How long the streams may take to delete.
const TIDY_TIMEOUT: Duration = Duration::from_secs(3);
const AUDIT_BEATS: u32 = 5;
/// How often the streams of abandoned runs are looked for.
const CLEARING_BEATS: u32 = 60;
/// How often the server shows that a request for reports still stands.
const PULL_HEARTBEAT: Duration = Duration::from_secs(2);
/// The pause after a failed epoch doubles up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

/// From the coordinator to the server.
pub enum Outgoing {
    Facts { origin: u64, frames: Vec<Frame> },
    Order(Order),
}

/// From the server to the coordinator.
pub enum Event {
    /// The run's name on the server, which the folder should keep.
    Named(u64),
    /// The queue is new and empty.
    Ready,
    Trouble(String),
    Failed(RunError),
    Beat(String, Beat),
    Report(String, Report),
    Refused(Refusal),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Running,
    /// The workers are told to go, and their last reports still come in.
    Ending,
    Closed,
}

#[derive(Default)]
pub struct Meters {
    pub threads: AtomicU64,
    pub bytes_in: AtomicU64,
    pub bytes_out: AtomicU64,
}

pub struct Connection {
    pub access: Access,
    pub timeout: Duration,
    pub folder: PathBuf,
    pub name: String,
    /// As the folder stores it.
    pub job: String,
    /// The name that the run last had on a server.
    pub last_run: Option<u64>,
    pub events: Sender<Event>,
    pub phase: watch::Receiver<Phase>,
    pub meters: Arc<Meters>,
}

/// How often workers and coordinator speak.
pub fn beat(timeout: Duration) -> Duration {
    (timeout / 8).min(Duration::from_secs(1))
}

impl Connection {
    pub async fn serve(self, mut outgoing: mpsc::UnboundedReceiver<Outgoing>) {
        let mut last = None;
        tokio::select! {
            error = self.epochs(&mut outgoing, &mut last) => self.tell(Event::Failed(error)).await,
            () = self.reach(Phase::Closed) => {}
        }
        if let Some((link, epoch)) = last {
            let _ = timeout(TIDY_TIMEOUT, epoch.end(&link.streams)).await;
            let _ = timeout(TIDY_TIMEOUT, streams::clear(&link, epoch.run)).await;
        }
    }

    async fn reach(&self, phase: Phase) {
        let _ = self.phase.clone().wait_for(|&now| now >= phase).await;
    }

    /// Waits while the coordinator is behind, which leaves the reports on the server.
    async fn tell(&self, mut event: Event) {
        while let Err(TrySendError::Full(back)) = self.events.try_send(event)
            && *self.phase.borrow() < Phase::Closed
        {
            event = back;
            sleep(Duration::from_millis(1)).await;
        }
    }

    /// Goes on until the server refuses this process for good.
    async fn epochs(
        &self,
        outgoing: &mut mpsc::UnboundedReceiver<Outgoing>,
        last: &mut Option<(Link, Epoch)>,
    ) -> RunError {
        let (mut epoch, mut pause) = (None, RETRY_AFTER);
        loop {
            let trouble = match self.access.connect().await {
                Err(RunError::Failed(cause)) => cause,
                Err(refusal) => return refusal,
                Ok(link) => {
                    let next = *epoch.insert(self.next_epoch(&link, epoch).await);
                    *last = Some((link.clone(), next));
                    let session =
                        Session { connection: self, link, epoch: next, logged: Cell::new(0) };
                    let start = std::time::Instant::now();
                    let trouble = session.run(outgoing).await;
                    session.link.note(trouble.as_ref());
                    if let Some(refusal) = session.link.refusal() {
                        return refusal;
                    }
                    pause = if start.elapsed() > LONGEST_PAUSE { RETRY_AFTER } else { pause };
                    *last = None;
                    trouble.to_string()
                }
            };
            self.tell(Event::Trouble(trouble)).await;
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    async fn next_epoch(&self, link: &Link, before: Option<Epoch>) -> Epoch {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let run = match before.map(|epoch| epoch.run).or(self.last_run) {
            // A copy of the folder may be running under the same name.
            Some(run) if streams::has_coordinator(link, run).await != Some(true) => run,
            _ => super::process::unique(),
        };
        self.tell(Event::Named(run)).await;
        Epoch { run, number: before.map_or(now, |epoch| now.max(epoch.number + 1)) }
    }
}

/// One epoch on one connection. Each of its loops ends only in trouble.
struct Session<'a> {
    connection: &'a Connection,
    link: Link,
    epoch: Epoch,
    logged: Cell<u64>,
}

type Endless = Result<Infallible, Trouble>;
const CLOSED: &str = "the connection to the server is lost";

impl Session<'_> {
    async fn run(&self, outgoing: &mut mpsc::UnboundedReceiver<Outgoing>) -> Trouble {
        let work = async {
            // Without this, another process would take the new streams for abandoned ones.
            let claims = self.link.client.subscribe(self.subject("claim")).await?;
            tokio::select! {
                Err(trouble) = self.answer_claims(claims) => Err(trouble),
                Err(trouble) = self.serve(outgoing) => Endless::Err(trouble),
            }
        };
        tokio::select! {
            Err(trouble) = work => trouble,
            () = self.link.broken() => CLOSED.into(),
        }
    }

    async fn serve(&self, outgoing: &mut mpsc::UnboundedReceiver<Outgoing>) -> Endless {
        let (link, (acks, awaited)) = (&self.link, mpsc::channel(WINDOW));
        tokio::join!(streams::clear(link, self.epoch.run), streams::clear_abandoned(link));
        self.epoch.create(link, self.connection.timeout).await?;
        for piece in self.connection.job.as_bytes().chunks(PIECE_BYTES) {
            self.log(&LogEntry::Job(piece.to_vec())).await?.await?;
        }
        tokio::select! {
            Err(trouble) = self.offer(self.logged.get()) => Err(trouble),
            Err(trouble) = self.send(outgoing, acks) => Err(trouble),
            Err(trouble) = confirm(awaited) => Err(trouble),
            Err(trouble) = self.take_reports() => Err(trouble),
            Err(trouble) = self.take_beats() => Err(trouble),
            Err(trouble) = self.keep_house() => Err(trouble),
            Err(trouble) = self.audit() => Err(trouble),
        }
    }

    fn subject(&self, topic: &str) -> String {
        streams::subject(self.epoch.run, topic)
    }

    async fn publish(&self, stream: Stream, bytes: Vec<u8>) -> Result<PublishAckFuture, Trouble> {
        self.connection.meters.bytes_out.fetch_add(bytes.len() as u64, Relaxed);
        Ok(self.link.streams.publish(self.epoch.subject(stream), bytes.into()).await?)
    }

    async fn log(&self, entry: &LogEntry) -> Result<PublishAckFuture, Trouble> {
        self.logged.set(self.logged.get() + 1);
        self.publish(Stream::Log, wire::seal(entry)).await
    }

    /// Calls for workers until the end, and then tells them of it.
    async fn offer(&self, job_pieces: u64) -> Endless {
        let (client, Epoch { run, number: epoch }) = (&self.link.client, self.epoch);
        let (beat, meters) = (beat(self.connection.timeout), &self.connection.meters);
        let mut calls = client.subscribe(streams::CALL).await?;
        while *self.connection.phase.borrow() == Phase::Running {
            let (job, threads) = (self.connection.name.clone(), meters.threads.load(Relaxed));
            let logged = self.logged.get();
            let offer = Offer { job, run, epoch, job_pieces, logged, threads, beat };
            client.publish(self.subject("offer"), wire::seal(&offer).into()).await?;
            tokio::select! {
                () = sleep(beat) => {}
                () = self.connection.reach(Phase::Ending) => {}
                Some(_) = calls.next() => {}
            }
        }
        drop(calls);
        // The workers hear it even if no stream stores it.
        let _ = self.epoch.end(&self.link.streams).await;
        std::future::pending().await
    }

    /// Shows those who ask that the run has a coordinator.
    async fn answer_claims(&self, mut claims: Subscriber) -> Endless {
        loop {
            if let Some(asker) = claims.next().await.ok_or(CLOSED)?.reply {
                self.link.client.publish(asker, Vec::new().into()).await?;
            }
        }
    }

    /// Looks after what the runs on a server share.
    async fn keep_house(&self) -> Endless {
        loop {
            streams::keep_ends(&self.link).await;
            sleep(CLEARING_BEATS * beat(self.connection.timeout)).await;
            streams::clear_abandoned(&self.link).await;
        }
    }

    /// Fills the log from the folder, and then sends what the coordinator has.
    async fn send(
        &self,
        outgoing: &mut mpsc::UnboundedReceiver<Outgoing>,
        acks: mpsc::Sender<PublishAckFuture>,
    ) -> Endless {
        let saved = SavedRun::facts_in(&self.connection.folder)?.map_while(Result::ok);
        for frames in wire::pieces(saved.filter(|frame| frame.kind != Kind::HEADER)) {
            acks.send(self.log(&LogEntry::Facts { origin: 0, frames }).await?)
                .await
                .or(Err(CLOSED))?;
        }
        self.connection.tell(Event::Ready).await;
        while let Some(next) = outgoing.recv().await {
            let ack = match next {
                Outgoing::Facts { origin, frames } => {
                    self.log(&LogEntry::Facts { origin, frames }).await
                }
                Outgoing::Order(order) => {
                    let order = Order { after: self.logged.get(), ..order };
                    self.publish(Stream::Units, wire::seal(&order)).await
                }
            };
            acks.send(ack?).await.or(Err(CLOSED))?;
        }
        std::future::pending().await
    }

    async fn pass_on<T: DeserializeOwned>(&self, bytes: &[u8], event: fn(String, T) -> Event) {
        self.connection.meters.bytes_in.fetch_add(bytes.len() as u64, Relaxed);
        let opened = wire::open(bytes).map(|(sender, message)| event(sender, message));
        self.connection.tell(opened.unwrap_or_else(Event::Refused)).await;
    }

    async fn take_reports(&self) -> Endless {
        let queue = self.epoch.queue(&self.link.streams, Stream::Reports).await?;
        let batch = limits::batch_size(&queue, WINDOW);
        loop {
            let request = queue.stream().max_messages_per_batch(batch).heartbeat(PULL_HEARTBEAT);
            let mut reports = request.messages().await?;
            loop {
                let report = match reports.next().await.ok_or(CLOSED)? {
                    // The request was lost with the server that had it, so it is made again.
                    Err(error) if error.kind() == MessagesErrorKind::MissingHeartbeat => break,
                    report => report?,
                };
                report.ack().await?;
                self.pass_on(&report.payload, Event::Report).await;
            }
        }
    }

    async fn take_beats(&self) -> Endless {
        let mut beats = self.link.client.subscribe(self.subject("beat")).await?;
        loop {
            self.pass_on(&beats.next().await.ok_or(CLOSED)?.payload, Event::Beat).await;
        }
    }

    /// Notices streams that were deleted under a live connection.
    async fn audit(&self) -> Endless {
        let server = &self.link.streams;
        loop {
            sleep(AUDIT_BEATS * beat(self.connection.timeout)).await;
            let log = server.get_stream(self.epoch.name(Stream::Log)).await?;
            if log.cached_info().state.first_sequence > 1 {
                return Err("the log on the server has lost its start".into());
            }
            self.epoch.queue(server, Stream::Units).await?;
            self.epoch.queue(server, Stream::Reports).await?;
        }
    }
}

async fn confirm(mut awaited: mpsc::Receiver<PublishAckFuture>) -> Endless {
    loop {
        awaited.recv().await.ok_or(CLOSED)?.await?;
    }
}
