//! Kubernetes' resource quantities.

const SUFFIXES: [(&str, f64); 15] = [
    ("Ki", (1u64 << 10) as f64),
    ("Mi", (1u64 << 20) as f64),
    ("Gi", (1u64 << 30) as f64),
    ("Ti", (1u64 << 40) as f64),
    ("Pi", (1u64 << 50) as f64),
    ("Ei", (1u64 << 60) as f64),
    ("n", -1e9),
    ("u", -1e6),
    ("m", -1e3),
    ("k", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("P", 1e15),
    ("E", 1e18),
];

/// The value of `100m`, `1.5Gi` or `2e3`.
pub fn quantity(text: &str) -> Option<f64> {
    let (digits, scale) =
        SUFFIXES.iter().find_map(|(suffix, scale)| Some((text.strip_suffix(suffix)?, *scale))).unwrap_or((text, 1.0));
    let exponent_allowed = digits.len() == text.len();
    if !digits.chars().all(|c| c.is_ascii_digit() || "+-.".contains(c) || (exponent_allowed && "eE".contains(c))) {
        return None;
    }
    let number: f64 = digits.parse().ok()?;
    // A negative scale divides, which keeps `100m` equal to `0.1`.
    Some(if scale < 0.0 { number / -scale } else { number * scale }).filter(|value| value.is_finite())
}
