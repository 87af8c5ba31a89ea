// Spark's application id, after which an attempt's children are named. It is the one that Apache's operator would give.

// Leaves room for "-exec-NNNNNNNNNN" in a name of 63 characters.
const LONGEST_ID = 46;
const HASH_DIGITS = 36;
const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz";

fn app_id(app, attempt_id) { app.at(["spec", "sparkConf", "spark.app.id"]) ?? default_app_id(app, attempt_id) }

/// NAME-ATTEMPT. If that is too long, the start of it and a hash.
fn default_app_id(app, attempt_id) {
    let whole = `${app.metadata.name}-${attempt_id}`;
    if whole.len() <= LONGEST_ID { return whole; }
    let hash = in_base_36(sha256(`${app.metadata.namespace}/${app.metadata.name}/${attempt_id}`));
    // No name may have a hyphen after a dot.
    let start = whole.sub_string(0, LONGEST_ID - HASH_DIGITS - 1).replace_all(`\.$`, "");
    `${start}-${hash.sub_string(0, HASH_DIGITS)}`
}

// The number has 256 bits, so it is divided by hand, 32 bits at a time.
private fn in_base_36(hex) {
    let words = [];
    for start in range(0, hex.len(), 8) { words.push(parse_int(hex.sub_string(start, 8), 16)); }
    let text = "";
    while words.some(|word| word > 0) {
        let remainder = 0;
        for index in 0..words.len() {
            let value = (remainder << 32) + words[index];
            words[index] = value / 36;
            remainder = value % 36;
        }
        text = DIGITS.sub_string(remainder, 1) + text;
    }
    text
}
