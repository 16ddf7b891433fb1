//! Lists every `.tla` and `.cfg` file under this folder, for `src/lib.rs` to embed.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Paths = BTreeMap<String, String>;

fn main() -> Result<(), Box<dyn Error>> {
    // A folder is watched as a whole, so a new file counts as a change too.
    println!("cargo::rerun-if-changed=.");
    let mut paths = Paths::new();
    collect(Path::new("."), "", &mut paths)?;
    let entry = |(name, path)| {
        format!(
            "File {{ name: {name:?}, path: {path:?}, \
             text: include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})) }},\n"
        )
    };
    let list = format!("&[\n{}]", paths.into_iter().map(entry).collect::<String>());
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("files.rs"), list)?)
}

fn collect(folder: &Path, prefix: &str, paths: &mut Paths) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = format!("{prefix}{name}");
        // Editors, cargo, TLC, Apalache and the Toolbox leave copies in such places.
        let is_litter = name.starts_with(['.', '_'])
            || name.ends_with(".toolbox")
            || ["target", "states"].contains(&name.as_str());
        if is_litter {
            continue;
        } else if entry.file_type()?.is_dir() {
            collect(&entry.path(), &format!("{path}/"), paths)?;
        } else if (name.ends_with(".tla") || name.ends_with(".cfg"))
            && let Some(other) = paths.insert(name, path.clone())
        {
            return Err(format!("{other} and {path} share a name, and TLC needs one folder").into());
        }
    }
    Ok(())
}
