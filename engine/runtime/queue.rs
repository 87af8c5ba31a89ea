//! What to reconcile next: one entry per object, served round-robin by namespace, and never to two workers at once.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::data::Text;
use crate::reconcile::{Key, Memory, Wake};

/// How long changes to observed objects are collected, counted from the first.
const GATHER: Duration = Duration::from_secs(1);
/// An object may have a burst of passes that ask to be followed at once; from then on, one per interval.
const BURST: u32 = 30;
const INTERVAL: Duration = Duration::from_millis(500);
/// The lane for looking at everything again, so that this keeps no namespace waiting. No namespace has this name.
const SWEEP: &str = "*";

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    work: Condvar,
    timer: Condvar,
}

#[derive(Default)]
struct State {
    slots: HashMap<Key, Slot>,
    lanes: HashMap<Text, VecDeque<Key>>,
    /// The lanes that have work, in the order of their turns.
    turns: VecDeque<Text>,
    timers: BTreeSet<(Instant, Key)>,
    running: usize,
    closed: bool,
}

#[derive(Default)]
struct Slot {
    phase: Phase,
    /// Its entry in `timers`.
    due: Option<Instant>,
    /// The rule's own timer.
    alarm: Option<Instant>,
    gathering: Option<Instant>,
    /// When its budget of passes will be whole again.
    rested: Option<Instant>,
    memory: Memory,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Queued(Instant),
    Running {
        woken: bool,
        gathered: bool,
    },
    /// Deaf to wake-ups until it is due.
    Throttled,
}

pub struct Job {
    pub key: Key,
    pub memory: Memory,
    pub waited: Duration,
}

/// What a pass has asked for.
#[derive(Default)]
pub struct Sequel {
    pub again: Option<Duration>,
    /// `None` leaves the timer as it is.
    pub alarm: Option<Option<Duration>>,
    pub status_changed: bool,
    pub forget: bool,
}

impl Queue {
    pub fn wake(&self, wakes: Vec<Wake>, now: Instant) {
        if wakes.is_empty() {
            return;
        }
        let state = &mut *self.state.lock();
        for Wake { key, gathered } in wakes {
            let slot = state.slots.entry(key.clone()).or_default();
            if !gathered {
                self.enqueue(state, key.namespace.clone(), key, now);
            } else if !matches!(slot.phase, Phase::Queued(_) | Phase::Throttled) && slot.gathering.is_none() {
                slot.gathering = Some(now + GATHER);
                if slot.phase == Phase::Idle {
                    let due = slot.due.map_or(now + GATHER, |due| due.min(now + GATHER));
                    self.schedule(state, &key, Some(due));
                }
            }
        }
    }

    pub fn sweep(&self, keys: Vec<Key>, now: Instant) {
        let state = &mut *self.state.lock();
        keys.into_iter().for_each(|key| self.enqueue(state, SWEEP.into(), key, now));
    }

    fn enqueue(&self, state: &mut State, lane: Text, key: Key, now: Instant) {
        let slot = state.slots.entry(key.clone()).or_default();
        match &mut slot.phase {
            Phase::Queued(_) | Phase::Throttled => {}
            Phase::Running { woken, .. } => *woken = true,
            Phase::Idle => {
                slot.phase = Phase::Queued(now);
                state.lane(lane).push_back(key);
                self.work.notify_one();
            }
        }
    }

    fn schedule(&self, state: &mut State, key: &Key, due: Option<Instant>) {
        let Some(slot) = state.slots.get_mut(key) else { return };
        if let Some(old) = std::mem::replace(&mut slot.due, due) {
            state.timers.remove(&(old, key.clone()));
        }
        if let Some(due) = due {
            if state.timers.first().is_none_or(|(first, _)| due < *first) {
                self.timer.notify_one();
            }
            state.timers.insert((due, key.clone()));
        }
    }

    /// Blocks until there is a job. Gives `None` once the queue is closed.
    pub fn take(&self) -> Option<Job> {
        let mut state = self.state.lock();
        while !state.closed {
            match self.pop(&mut state, Instant::now()) {
                Some(job) => return Some(job),
                None => self.work.wait(&mut state),
            }
        }
        None
    }

    fn pop(&self, state: &mut State, now: Instant) -> Option<Job> {
        let name = state.turns.pop_front()?;
        let lane = state.lanes.get_mut(&name)?;
        let key = lane.pop_front()?;
        if lane.is_empty() {
            state.lanes.remove(&name);
        } else {
            state.turns.push_back(name);
        }
        self.schedule(state, &key, None);
        let slot = state.slots.get_mut(&key)?;
        let waited = if let Phase::Queued(since) = slot.phase { now - since } else { Duration::ZERO };
        slot.phase = Phase::Running { woken: false, gathered: slot.gathering.take().is_some() };
        slot.alarm.take_if(|alarm| *alarm <= now);
        state.running += 1;
        Some(Job { memory: std::mem::take(&mut slot.memory), key, waited })
    }

    pub fn finish(&self, Job { key, memory, .. }: Job, sequel: Sequel, now: Instant) {
        let state = &mut *self.state.lock();
        state.running -= 1;
        let Some(slot) = state.slots.get_mut(&key) else { return };
        let Phase::Running { woken, gathered } = std::mem::take(&mut slot.phase) else { return };
        slot.memory = memory;
        if let Some(alarm) = sequel.alarm {
            slot.alarm = alarm.map(|delay| now + delay);
        }
        // Amid a stream of observed changes, the next pass would write the status again. It waits for the next gathering.
        let streaming = gathered && sequel.status_changed && slot.gathering.is_some();
        let at_once = sequel.again == Some(Duration::ZERO) && !streaming;
        if at_once {
            let rested = *slot.rested.insert(slot.rested.map_or(now, |rested| rested.max(now)) + INTERVAL);
            if rested > now + INTERVAL * BURST {
                slot.phase = Phase::Throttled;
                return self.schedule(state, &key, Some(now + INTERVAL));
            }
            // To the front: what has been started is finished before more is started.
            slot.phase = Phase::Queued(now);
            state.lane(key.namespace.clone()).push_front(key);
        } else if woken && !streaming {
            self.enqueue(state, key.namespace.clone(), key, now);
        } else if sequel.forget {
            state.slots.remove(&key);
        } else {
            let retry = sequel.again.filter(|pause| !pause.is_zero()).map(|pause| now + pause);
            let due = [retry, slot.alarm, slot.gathering].into_iter().flatten().min();
            self.schedule(state, &key, due);
        }
    }

    /// Queues what is due, and gives the time at which more will be.
    fn fire(&self, state: &mut State, now: Instant) -> Option<Instant> {
        loop {
            let (due, key) = state.timers.first()?.clone();
            if due > now {
                return Some(due);
            }
            state.timers.pop_first();
            if let Some(slot) = state.slots.get_mut(&key).filter(|slot| slot.phase == Phase::Throttled) {
                slot.phase = Phase::Idle;
            }
            self.enqueue(state, key.namespace.clone(), key, now);
        }
    }

    /// Blocks until the queue is closed.
    pub fn run_timers(&self) {
        let mut state = self.state.lock();
        while !state.closed {
            match self.fire(&mut state, Instant::now()) {
                Some(next) => _ = self.timer.wait_until(&mut state, next),
                None => self.timer.wait(&mut state),
            }
        }
    }

    pub fn close(&self) {
        self.state.lock().closed = true;
        self.work.notify_all();
        self.timer.notify_all();
    }

    pub fn depth(&self) -> usize {
        self.state.lock().lanes.values().map(VecDeque::len).sum()
    }

    pub fn is_busy(&self) -> bool {
        self.state.lock().running > 0
    }
}

impl State {
    fn lane(&mut self, name: Text) -> &mut VecDeque<Key> {
        self.lanes.entry(name.clone()).or_insert_with(|| {
            self.turns.push_back(name);
            VecDeque::new()
        })
    }
}

#[cfg(test)]
mod tests;
