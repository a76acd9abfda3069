//! Writes seeded random schemas and generates their types. `RANDOM_SEED` and `RANDOM_SCHEMAS` choose others.

mod schemas;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use driftlock_build::{Arena, Project};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let setting = |name, standard| {
        println!("cargo::rerun-if-env-changed={name}");
        env::var(name).map_or(Ok(standard), |value| value.parse::<u64>())
    };
    let (seed, count) = (setting("RANDOM_SEED", 1)?, setting("RANDOM_SCHEMAS", 120)?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let folder = out.join(format!("schemas-{seed}-{count}"));

    let mut rng = fastrand::Rng::with_seed(seed);
    let mut subjects = String::new();
    for index in 0..count {
        fs::create_dir_all(folder.join(format!("c{index}")))?;
        fs::write(folder.join(format!("c{index}/1.0.0.json")), schemas::root(&mut rng).to_string())?;
        write!(subjects, "Subject::of::<contracts::c{index}::v1::C{index}>(),")?;
    }
    fs::write(folder.join("driftlock.toml"), "source = \"service\"\n[lints]\nunsatisfiable = \"allow\"")?;

    let arena = Arena::default();
    let checked = Project::check(&arena, &folder);
    let project = checked.value.ok_or_else(|| format!("{:#?}", checked.diagnostics))?;
    fs::write(out.join("contracts.rs"), project.generate())?;
    Ok(fs::write(out.join("subjects.rs"), format!("&[{subjects}]"))?)
}
