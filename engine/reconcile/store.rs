//! The cache of one watch: objects cut to their declared fields, and indexed by parent.
//!
//! It is fed from two sides, by the watch and by the answers to our own writes. Versions decide between them, so a pass
//! sees its own writes at once, and a late event cannot undo them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::{Mutex, RwLock};

use super::safeguard::{Safeguard, bypassed};
use super::{Availability, Key, Standing};
use crate::bundle::{Tie, Watch};
use crate::data::{Projection, Text, Tree, intern};

/// Objects share their parts once a store has taken in this many. A scenario's or a replay's is gone before then.
const MANY: usize = 50;

/// A namespace and a name.
type Name = (Text, Text);

pub struct Store {
    pub watch: Watch,
    state: RwLock<State>,
    taken: AtomicUsize,
    needs: OnceLock<Projection>,
    /// Who has looked up a name, or under the empty name, listed a namespace.
    readers: Mutex<HashMap<Name, HashSet<Key>>>,
}

#[derive(Default)]
struct State {
    entries: BTreeMap<Name, Entry>,
    /// Namespace, parent's name, own name.
    by_parent: BTreeSet<(Text, Text, Text)>,
    /// The version that each stream has reached.
    marks: HashMap<Stream, u64>,
    standing: Standing,
}

/// One list-and-watch: a namespace (empty for all) and one of the watch's selectors.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stream {
    pub namespace: Text,
    pub selector: usize,
}

struct Entry {
    object: Tree,
    version: u64,
    /// An object that matches several selectors belongs to the first one's stream.
    selector: usize,
    /// We know that it has ended, but the watch has yet to say so.
    gone: bool,
}

/// An object made ready for the store, so that a long list is never held whole.
pub struct Item {
    name: Name,
    version: u64,
    /// `None` if it is of no use here.
    entry: Option<Entry>,
}

pub struct Wake {
    pub key: Key,
    /// It can wait a moment, for others of its kind.
    pub gathered: bool,
}

impl Store {
    pub fn new(watch: Watch) -> Store {
        Store {
            watch,
            state: RwLock::default(),
            taken: AtomicUsize::new(0),
            needs: OnceLock::new(),
            readers: Mutex::default(),
        }
    }

    /// The fields that it keeps, and those that say whether an object is selected, newer or gone.
    pub fn needs(&self) -> &Projection {
        let telling = ["labels", "resourceVersion", "finalizers", "deletionGracePeriodSeconds"];
        self.needs.get_or_init(|| self.watch.projection.with_metadata(&telling))
    }

    pub fn item(&self, object: &Tree) -> Item {
        let (name, version) = ((intern(object.namespace()), object.meta("name").text()), object.version());
        let wanted = matches!(self.watch.tie, Tie::Lookup) || !self.parents(object).is_empty();
        let selector = self.watch.selector_of(object).filter(|_| wanted);
        let entry = selector.map(|selector| Entry { object: self.kept(object), version, selector, gone: false });
        Item { name, version, entry }
    }

    fn kept(&self, object: &Tree) -> Tree {
        let object = self.watch.cut(object);
        if self.taken.fetch_add(1, Ordering::Relaxed) < MANY { object } else { object.shared() }
    }

    /// The names of the parents that an object concerns.
    fn parents(&self, object: &Tree) -> Vec<Text> {
        match &self.watch.tie {
            Tie::Parent { .. } => vec![object.meta("name").text()],
            Tie::Observed { label, .. } => object.meta("labels").get(label).map(Tree::text).into_iter().collect(),
            Tie::Child { .. } if super::holds::is_orphan(object, &self.watch) => vec![intern("")],
            Tie::Child { owner, .. } => object
                .owners()
                .iter()
                .filter(|reference| owner.covers(reference))
                .map(|reference| reference["name"].text())
                .collect(),
            Tie::Lookup => Vec::new(),
        }
    }

    /// Takes in one watch event.
    pub fn seen(&self, stream: &Stream, object: &Tree, deleted: bool) -> Vec<Wake> {
        let mut item = self.item(object);
        item.entry.take_if(|_| deleted);
        let mut state = self.state.write();
        let mut wakes = Vec::new();
        state.marks.insert(stream.clone(), item.version);
        self.take_in(&mut state, stream, item, &mut wakes);
        wakes
    }

    /// Takes in a whole list. What it leaves out was deleted while nobody was watching.
    pub fn listed(&self, stream: &Stream, items: Vec<Item>, version: u64) -> Vec<Wake> {
        let mut state = self.state.write();
        let mut wakes = Vec::new();
        let present: BTreeSet<_> = items.iter().map(|item| &item.name).collect();
        let in_stream = |name: &&Name| stream.namespace.is_empty() || name.0 == stream.namespace;
        let absent: Vec<_> =
            state.entries.keys().filter(in_stream).filter(|name| !present.contains(name)).cloned().collect();
        for item in absent.into_iter().map(|name| Item { name, version, entry: None }).chain(items) {
            self.take_in(&mut state, stream, item, &mut wakes);
        }
        state.marks.insert(stream.clone(), version);
        wakes
    }

    fn take_in(&self, state: &mut State, stream: &Stream, item: Item, wakes: &mut Vec<Wake>) {
        let held = state.entries.get(&item.name);
        let applies = held.is_none_or(|held| held.version <= item.version)
            && match (&item.entry, held) {
                (Some(entry), _) if entry.selector != stream.selector => false,
                (Some(entry), held) => held.is_none_or(|held| !held.gone || held.object.uid() != entry.object.uid()),
                (None, held) => held.is_some_and(|held| held.selector == stream.selector),
            };
        if applies {
            self.set(state, item.name, item.entry, wakes);
        }
    }

    /// Takes in the answer to a write or a live read. Says whether the object is one that this store keeps.
    pub fn learn(&self, object: &Tree) -> bool {
        if bypassed(Safeguard::OwnWrites) {
            return true;
        } else if object.is_gone() {
            self.forget(object);
            return true;
        }
        let Item { name, version, entry } = self.item(object);
        let Some(entry) = entry else {
            self.forget(object);
            return false;
        };
        let mut state = self.state.write();
        let mark = |namespace| state.marks.get(&Stream { namespace, selector: entry.selector }).copied();
        // If the watch is past this version, it has told us of the object, and perhaps of its end too.
        let watched = mark(name.0.clone()).or_else(|| mark(intern(""))).is_some_and(|mark| mark >= version);
        let is_news = |held: &Entry| held.version < version && !(held.gone && held.object.uid() == object.uid());
        if !watched && state.entries.get(&name).is_none_or(is_news) {
            self.set(&mut state, name, Some(entry), &mut Vec::new());
        }
        true
    }

    /// Notes that an object has ended.
    pub fn forget(&self, object: &Tree) {
        let mut state = self.state.write();
        let held = state.entries.get_mut(&(object.meta("namespace").text(), object.meta("name").text()));
        if let Some(held) = held.filter(|held| held.object.uid() == object.uid()) {
            held.gone = true;
        }
    }

    fn set(&self, state: &mut State, name: Name, entry: Option<Entry>, wakes: &mut Vec<Wake>) {
        let new = entry.as_ref().map(|entry| entry.object.clone());
        let old = match entry {
            Some(entry) => state.entries.insert(name.clone(), entry),
            None => state.entries.remove(&name),
        };
        let known = old.as_ref().filter(|old| !old.gone).map(|old| &old.object) == new.as_ref();
        let [before, after] = [old.map(|old| old.object), new]
            .map(|object| object.map(|object| self.parents(&object)).unwrap_or_default());
        let (namespace, own) = &name;
        let rule = match &self.watch.tie {
            Tie::Lookup if known => return,
            Tie::Lookup => {
                let readers = self.readers.lock();
                let waiting = [name.clone(), (namespace.clone(), intern(""))];
                let waiting = waiting.iter().filter_map(|name| readers.get(name)).flatten();
                return wakes.extend(waiting.map(|key| Wake { key: key.clone(), gathered: false }));
            }
            Tie::Parent { rule } => rule,
            Tie::Child { rule, .. } | Tie::Observed { rule, .. } => {
                if before != after {
                    before.iter().for_each(|parent| {
                        _ = state.by_parent.remove(&(namespace.clone(), parent.clone(), own.clone()))
                    });
                    state.by_parent.extend(after.iter().map(|parent| (namespace.clone(), parent.clone(), own.clone())));
                }
                rule
            }
        };
        if !known {
            let gathered = matches!(self.watch.tie, Tie::Observed { .. });
            let wake = |name: &Text| Wake {
                key: Key { rule: rule.clone(), namespace: namespace.clone(), name: name.clone() },
                gathered,
            };
            wakes.extend(before.iter().filter(|parent| !after.contains(parent)).chain(&after).map(wake));
        }
    }

    pub fn get(&self, namespace: &Text, name: &Text) -> Option<Tree> {
        self.state.read().live(&(namespace.clone(), name.clone()))
    }

    pub fn in_namespace(&self, namespace: &Text) -> Vec<Tree> {
        let state = self.state.read();
        let entries =
            state.entries.range((namespace.clone(), intern(""))..).take_while(|(name, _)| name.0 == *namespace);
        entries.filter(|(_, entry)| !entry.gone).map(|(_, entry)| entry.object.clone()).collect()
    }

    /// By name. Children are tied by their owner's name here, whatever its UID.
    pub fn tied_to(&self, key: &Key) -> Vec<Tree> {
        let state = self.state.read();
        let from = (key.namespace.clone(), key.name.clone(), intern(""));
        let tied = state
            .by_parent
            .range(from..)
            .take_while(|(namespace, parent, _)| *namespace == key.namespace && *parent == key.name);
        tied.filter_map(|(namespace, _, name)| state.live(&(namespace.clone(), name.clone()))).collect()
    }

    /// The parents that this store's objects are, or belong to.
    pub fn keys(&self) -> Vec<Key> {
        let state = self.state.read();
        let key = |rule: &std::sync::Arc<str>, namespace: &Text, name: &Text| Key {
            rule: rule.clone(),
            namespace: namespace.clone(),
            name: name.clone(),
        };
        match &self.watch.tie {
            Tie::Parent { rule } => state.entries.keys().map(|(namespace, name)| key(rule, namespace, name)).collect(),
            Tie::Child { rule, .. } => {
                state.by_parent.iter().map(|(namespace, parent, _)| key(rule, namespace, parent)).collect()
            }
            Tie::Observed { .. } | Tie::Lookup => Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.state.read().entries.len()
    }

    pub fn standing(&self) -> Standing {
        self.state.read().standing.clone()
    }

    pub fn set_standing(&self, standing: Standing) {
        self.state.write().standing = standing;
    }

    /// In one namespace, or with the empty name, in all of them.
    pub fn availability(&self, namespace: &str) -> Availability {
        self.state.read().standing.of(namespace).clone()
    }

    pub fn is_usable(&self, namespace: &str) -> bool {
        match self.state.read().standing.of(namespace) {
            Availability::Filling => false,
            Availability::Full => true,
            Availability::Missing(_) | Availability::Denied(_) => self.watch.optional,
        }
    }

    pub(super) fn subscribe(&self, name: Name, key: &Key) {
        self.readers.lock().entry(name).or_default().insert(key.clone());
    }

    pub(super) fn unsubscribe(&self, name: &Name, key: &Key) {
        let mut readers = self.readers.lock();
        if readers.get_mut(name).is_some_and(|keys| keys.remove(key) && keys.is_empty()) {
            readers.remove(name);
        }
    }
}

impl State {
    fn live(&self, name: &Name) -> Option<Tree> {
        self.entries.get(name).filter(|entry| !entry.gone).map(|entry| entry.object.clone())
    }
}

impl Item {
    pub fn is_wanted(&self) -> bool {
        self.entry.is_some()
    }
}
