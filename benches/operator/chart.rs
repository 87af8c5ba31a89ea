//! Counts over time, as SVG.

const LEFT: f64 = 60.0;
const RIGHT: f64 = 690.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 310.0;

pub struct Line<'a> {
    pub label: String,
    pub colour: &'static str,
    /// The second at which the count rose by one, each time.
    pub arrivals: &'a [f64],
}

pub fn draw(title: &str, lines: &[Line], seconds: f64, count: f64) -> String {
    let (across, up) = (ticks(seconds), ticks(count));
    let (seconds, count) = (across[across.len() - 1], up[up.len() - 1]);
    let x = |second: f64| LEFT + (RIGHT - LEFT) * second / seconds;
    let y = |height: f64| BOTTOM - (BOTTOM - TOP) * height / count;
    let text =
        |x: f64, y: f64, style: &str, words: &str| format!(r#"<text x="{x:.0}" y="{y:.0}" {style}>{words}</text>"#);

    let mut svg = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 350" font-family="sans-serif" font-size="13">"#
            .to_owned(),
        r#"<rect width="720" height="350" fill="white"/>"#.to_owned(),
        text(LEFT, 28.0, r#"font-size="16" font-weight="bold""#, title),
    ];
    for height in up {
        svg.push(format!(r#"<path d="M{LEFT} {:.0}H{RIGHT}" stroke="gainsboro"/>"#, y(height)));
        svg.push(text(LEFT - 8.0, y(height) + 4.0, r#"text-anchor="end""#, &height.to_string()));
    }
    for second in across {
        svg.push(text(x(second), BOTTOM + 22.0, r#"text-anchor="middle""#, &format!("{second} s")));
    }
    for (row, Line { label, colour, arrivals }) in lines.iter().enumerate() {
        let reached = |second: f64| arrivals.partition_point(|arrival| *arrival <= second) as f64;
        let samples = (0..=150).map(|step| seconds * f64::from(step) / 150.0);
        let points: Vec<_> = samples.map(|second| format!("{:.0},{:.1}", x(second), y(reached(second)))).collect();
        svg.push(format!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2.5"/>"#,
            points.join(" ")
        ));
        svg.push(text(
            LEFT + 12.0,
            TOP + 22.0 + 20.0 * row as f64,
            &format!(r#"fill="{colour}" font-weight="bold""#),
            label,
        ));
    }
    svg.push("</svg>\n".to_owned());
    svg.join("\n")
}

/// Round whole numbers, from 0 to `most` or just beyond.
fn ticks(most: f64) -> Vec<f64> {
    let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
    let step = steps.find(|step| most / step <= 8.0).expect("the steps have no end");
    (0..=(most / step).ceil() as u32).map(|tick| f64::from(tick) * step).collect()
}
