// Words for a shell script.

fn quoted(words) {
    words.map(|word| shell_quote(word))
}

// One --conf per key, sorted. A value is literal text, `#{ file }` to read, or `#{ expand }` for $VAR and $(…).
fn conf_flags(conf) {
    let flags = [];
    for key in conf.keys().sorted() {
        let value = conf[key];
        flags.push("--conf " + if !is_map(value) {
            shell_quote(`${key}=${value}`)
        } else if value.file != () {
            `"${key}=$(cat ${value.file})"`
        } else {
            double_quoted(`${key}=${value.expand}`)
        });
    }
    flags
}

// Marks a user's properties as open to expansion, as Stackable's contract has it.
fn expanding(properties) {
    let marked = #{};
    for key in properties.keys() {
        marked[key] = #{ expand: properties[key] };
    }
    marked
}

// The user's own escapes stand. A bare quote or backtick, or a backslash at the end, would break the command.
private fn double_quoted(text) {
    if !text.matches("[\"`\\\\]") {
        return `"${text}"`;
    }
    let safe = "";
    let escaped = false;
    for letter in text {
        if !escaped && (letter == '"' || letter == '`') { safe += '\\'; }
        safe += letter;
        escaped = !escaped && letter == '\\';
    }
    `"${safe}${if escaped { "\\" } else { "" }}"`
}
