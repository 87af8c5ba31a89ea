//! What an installed binary depends on.

use std::process::Command;

use crate::shell::Ran;

#[test]
fn the_package_carries_every_file_that_the_binary_embeds() {
    let in_checkout = |program: &str, arguments: &str| {
        Ran::of(Command::new(program).args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR"))).succeeds()
    };
    let packaged = in_checkout(env!("CARGO"), "package --list --allow-dirty --locked");
    let needed = in_checkout("find", "build.rs engine rules templates examples -type f");
    let missing: Vec<_> = needed.lines().filter(|file| !packaged.lines().any(|line| line == *file)).collect();
    assert!(needed.contains("pack.yaml") && missing.is_empty(), "{missing:?}");
}

#[test]
fn the_engine_knows_nothing_of_spark() {
    let found = Ran::of(Command::new("grep").args(["-ril", "spark", "engine"]).current_dir(env!("CARGO_MANIFEST_DIR")));
    assert_eq!((found.code, found.stdout.as_str()), (Some(1), ""));
}
