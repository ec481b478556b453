//! The data folder is embedded, so adding a file to it must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=data");
}
