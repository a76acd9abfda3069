#[derive(schemars::JsonSchema, serde::Deserialize, serde::Serialize)]
struct Ticket { title: String }
mod their {
    #[derive(schemars::JsonSchema, serde::Deserialize, serde::Serialize)]
    pub struct Triage { priority: u8 }
}
