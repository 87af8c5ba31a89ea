//! Lets a unit test take out one safeguard, to show that the fault tests would notice. No other build can.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Safeguard {
    LiveReads,
    Holds,
    OwnWrites,
}

#[cfg(test)]
thread_local!(pub static BYPASSED: std::cell::Cell<Option<Safeguard>> = const { std::cell::Cell::new(None) });

#[cfg(test)]
pub fn bypassed(safeguard: Safeguard) -> bool {
    BYPASSED.get() == Some(safeguard)
}

#[cfg(not(test))]
pub fn bypassed(_: Safeguard) -> bool {
    false
}
