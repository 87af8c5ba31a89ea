//! From creating an application to its driver pod, under a load that the server bears easily.

use crate::Options;
use crate::backlog::References;
use crate::bare::BareClient;
use crate::load::{Stopwatch, at_rate, job, quantile};
use crate::report::{Report, Target, quantity};
use crate::stage::Stage;

const SAMPLES: usize = 1000;
/// The first launches, which open connections and fill the server's caches, are left out on both sides.
const WARM_UP: usize = 20;

pub fn measure(options: &Options, references: &References, report: &mut Report) {
    let (rate, count) = (references.limit(options) / 4.0, WARM_UP + options.scaled(SAMPLES));
    let bare = {
        let stage = Stage::new(options);
        let (client, stopwatch) = (BareClient::prepare(&stage.space, count), Stopwatch::new(&stage.space));
        at_rate(count, rate, |number| client.launch(&stopwatch.create(&job(number))));
        stopwatch.waits().split_off(WARM_UP)
    };
    let operated = {
        let stage = Stage::new(options);
        let (_operator, stopwatch) = (stage.start_operator(), Stopwatch::new(&stage.space));
        at_rate(count, rate, |number| drop(stopwatch.create(&job(number))));
        stopwatch.waits().split_off(WARM_UP)
    };

    for (who, waits) in [("the bare client", &bare), (options.subject(), &operated)] {
        let name = format!("Create to driver pod at {}, {who}: median", quantity(rate, "a second"));
        report.note(name, quantile(waits, 0.5) * 1000.0, "ms");
        report.note("… p99", quantile(waits, 0.99) * 1000.0, "ms");
    }
    let ratio = quantile(&operated, 0.99) / quantile(&bare, 0.99);
    report.check("… against the bare client's p99", ratio, "×", Target::AtMost(3.0));
}
