//! Runs on a cluster: the real binary and a real nats-server, on loopback.
#![cfg(feature = "cluster")]

#[path = "../common/mod.rs"]
mod common;

mod access;
mod credentials;
mod faults;
mod jobs;
mod lab;
mod relay;
mod scripts;
