// Names and paths that a pod may use only once. A use is `#{ value, field }`: the name or path, and who asks for it.

/// The uses that the items of a list make of their `key`. `path` is the list's.
fn uses(items, key, path) {
    items.map(|item, index| #{ value: item[key], field: `${path}[${index}]` })
}

fn names(uses) { first_clash(uses, "is named", "choose another name") }
fn paths(uses) { first_clash(uses, "is mounted at", "choose another path") }

// Of two uses of one value, the later gets the blame.
private fn first_clash(uses, verb, remedy) {
    let first_field = #{};
    for later in uses {
        let earlier = first_field[later.value];
        if is_given(earlier) { return [`${later.field} ${verb} ${later.value}, and so is ${earlier}; ${remedy}`]; }
        first_field[later.value] = later.field;
    }
    []
}
