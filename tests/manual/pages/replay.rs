struct Migration;
impl contracts::triage::migrate::UpTo2_0_0 for Migration {
    fn contact(&self, _: &contracts::triage::v1::Triage) -> driftlock::Fill<Option<String>> {
        given()
    }

    fn deadline_days(&self, _: &contracts::triage::v1::Triage) -> driftlock::Fill<Option<i64>> {
        given()
    }
}
let (migration, rules): (Migration, driftlock::Rules<contracts::triage::v2::Triage, ()>) = given();
