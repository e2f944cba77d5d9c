//! Holds the source to the order of imports that docs/architecture.md gives.

use std::fs;
use std::path::Path;

/// Each may use those before it. `api` and `cli` stand side by side, so neither uses the other.
const LAYERS: [&str; 7] = ["text", "games", "search", "store", "proof", "pipeline", "report"];

/// What the files of the module at `folder` name outside it, each as a file and a path from the root.
fn imports(folder: &str) -> Vec<(String, String)> {
    fn walk(folder: &Path, depth: usize, found: &mut Vec<(String, String)>) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let file = path.display().to_string();
            if path.is_dir() {
                walk(&path, depth + 1, found);
            } else if file.ends_with(".rs")
                && !file.ends_with("tests.rs")
                && !file.ends_with("fuzz.rs")
            {
                let (text, depth) = (
                    fs::read_to_string(&path).unwrap(),
                    depth + usize::from(!file.ends_with("mod.rs")),
                );
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
                    // A chain of `super` must not get round the test.
                    assert!(!line.contains(&"super::".repeat(depth + 1)), "{file}: {line}");
                    found.extend(
                        line.split("crate::").skip(1).map(|path| (file.clone(), path.into())),
                    );
                }
            }
        }
    }
    let mut found = Vec::new();
    walk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder), 0, &mut found);
    let own = folder.replace('/', "::");
    found.retain(|(_, path)| {
        !path.strip_prefix(&own).is_some_and(|rest| rest.starts_with([':', ')']))
    });
    found
}

#[test]
fn each_layer_imports_only_from_below() {
    let mut count = 0;
    for (height, layer) in LAYERS.into_iter().chain(["api", "cli"]).enumerate() {
        let below = &LAYERS[..height.min(LAYERS.len())];
        for (file, path) in imports(layer) {
            assert!(below.contains(&path.split([':', ';']).next().unwrap()), "{file} uses {path}");
            count += 1;
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn the_checker_takes_only_values_and_the_reader_of_files_from_outside() {
    let values = ["games::Nimber;", "games::Outcome;", "games::{Nimber, Outcome};"];
    let found = imports("proof/check");
    assert!(!found.is_empty());
    for (file, path) in found {
        assert!(values.contains(&&*path) || path.starts_with("store::spr::"), "{file} uses {path}");
    }
}
