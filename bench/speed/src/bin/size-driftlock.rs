//! Reads a triage and writes it back, for the size of the program.

mod contracts {
    driftlock::include_contracts!();
}

use driftlock::Contract;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let triage = contracts::triage::v1::Triage::from_json(&std::io::read_to_string(std::io::stdin())?)?;
    println!("{}", triage.to_json()?);
    Ok(())
}
