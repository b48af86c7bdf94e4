//! Forwards spans to the `profiling` crate, which hands them to Tracy, puffin or another backend.
//!
//! Its `scope!` declares a local variable, of a type that only the backend knows. A span has to outlive the function that
//! opens it, so the variable is held in a suspended future.

use std::future::pending;
use std::pin::Pin;
use std::task::{Context, Waker};

use super::{BATCHING, INPUT, SUBMIT, TICKS, UPLOAD, WAITING};

/// The backend's scope ends when this is dropped.
pub(super) type Scope = Pin<Box<dyn Future<Output = ()>>>;

macro_rules! held {
    ($($name:tt)+) => {
        async move {
            profiling::scope!($($name)+);
            pending::<()>().await
        }
    };
}

/// `None` if the program has no backend, which the compiler works out.
#[inline]
pub(super) fn open(name: &'static str) -> Option<Scope> {
    let has_backend = size_of_val(&held!("probe")) > size_of_val(&async { pending::<()>().await });
    has_backend.then(|| {
        // Some backends take only a literal for a name.
        let mut scope: Scope = match name {
            INPUT => Box::pin(held!("input")),
            TICKS => Box::pin(held!("ticks")),
            BATCHING => Box::pin(held!("batching")),
            UPLOAD => Box::pin(held!("upload")),
            SUBMIT => Box::pin(held!("submit")),
            WAITING => Box::pin(held!("waiting")),
            _ => Box::pin(held!("span", name)),
        };
        _ = scope.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        scope
    })
}
