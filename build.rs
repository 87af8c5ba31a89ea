//! The packs are embedded in the binary, so a file added to them must cause a rebuild.

fn main() {
    for folder in ["rules", "templates", "examples/starter"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
