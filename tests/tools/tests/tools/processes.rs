//! Several processes on one ledger, which race, stall and are killed.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use tool_tests::{Clerk, Verdict, saving};

use crate::{Site, end, run};

/// A lease that a busy machine cannot use up. A test ends it with [`expire`].
const LONG: u32 = 600_000;

struct Worker {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Worker {
    fn ready(site: &Site, lease: u32, plan: &str, keys: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ledger-worker"));
        command.arg(&site.place).arg(site.journal().0).args([&lease.to_string(), plan]).args(keys);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut worker = Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child };
        assert_eq!(worker.line(), "ready");
        worker
    }

    fn paused(site: &Site, lease: u32, point: &str) -> Self {
        let mut worker = Self::ready(site, lease, point, &["a"]);
        worker.go();
        assert_eq!(worker.line(), "paused");
        worker
    }

    fn go(&mut self) {
        writeln!(self.child.stdin.as_mut().unwrap()).unwrap();
    }

    fn line(&mut self) -> String {
        self.lines.next().unwrap().unwrap()
    }

    /// Ends it with no chance to clean up, and gives the lines that have not been read.
    fn kill(mut self) -> Vec<String> {
        self.child.kill().unwrap();
        self.lines.by_ref().map(Result::unwrap).collect()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Stands for the time that it takes the leases to run out.
async fn expire(site: &Site) {
    site.direct().await.run("UPDATE driftlock_ledger SET lease_until = 0").await;
}

#[tokio::test]
async fn sixty_four_duplicates_from_four_processes_run_the_effect_once() {
    let site = Site::new().await;
    let mut workers = [(); 4].map(|()| Worker::ready(&site, LONG, "together", &["a"; 16]));
    workers.iter_mut().for_each(Worker::go);
    let lines: Vec<_> = workers.iter_mut().flat_map(|worker| [(); 16].map(|()| worker.line())).collect();

    let count = |start| lines.iter().filter(|line| line.starts_with(start)).count();
    assert_eq!((count("a ok ran "), count("a ok replayed "), site.effects()), (1, 63, 1), "{lines:#?}");
    assert_eq!(lines.iter().map(|line| line.rsplit(' ').next()).collect::<HashSet<_>>().len(), 1);
}

#[tokio::test]
async fn six_processes_may_migrate_a_ledger_of_format_1_at_once() {
    for _ in 0..3 {
        let site = crate::format_1::site().await;
        let mut workers = [(); 6].map(|()| Worker::ready(&site, LONG, "in-turn", &["done", "new"]));
        workers.iter_mut().for_each(Worker::go);
        for worker in &mut workers {
            assert!(worker.line().starts_with("done ok replayed "));
            assert!(worker.line().starts_with("new ok "));
        }
        assert_eq!(site.effects(), 1);
    }
}

#[tokio::test]
async fn a_kill_before_during_or_after_the_effect_never_runs_it_twice() {
    let points = [
        ("scope", "ok ran", "ok replayed"),
        ("before", "ok ran", "ok replayed"),
        ("during", "outcome_unknown ledger", "outcome_unknown ledger"),
        ("after", "ok recovered", "ok replayed"),
    ];
    for (point, second, third) in points {
        let site = Site::new().await;
        Worker::paused(&site, LONG, point).kill();
        let clerk = site.clerk().await;
        if point != "scope" {
            let impatient = Clerk { ledger: clerk.ledger.clone().with_wait(Duration::ZERO), ..clerk.clone() };
            assert_eq!(end(&run(&impatient, &saving("a")).await), "in_progress ledger", "{point}");
        }
        expire(&site).await;
        assert_eq!(end(&run(&clerk, &saving("a")).await), second, "{point}");
        assert_eq!((end(&run(&clerk, &saving("a")).await).as_str(), site.effects()), (third, 1), "{point}");
    }
}

#[tokio::test]
async fn kills_at_random_moments_repeat_no_effect_and_lose_no_result() {
    let (site, mut rng) = (Site::new().await, fastrand::Rng::with_seed(8));
    let keys: Vec<_> = (0..200).map(|number| format!("k{number}")).collect();
    let keys: Vec<_> = keys.iter().map(String::as_str).collect();
    let mut given = HashMap::new();
    for round in 0..20 {
        // Each round takes up the last one's keys, the one that it died on among them.
        let mut worker = Worker::ready(&site, LONG, "in-turn", &keys[round * 9..][..20]);
        worker.go();
        let mut lines: Vec<_> = (0..10).map(|_| worker.line()).collect();
        std::thread::sleep(Duration::from_micros(rng.u64(..4000)));
        lines.extend(worker.kill());
        expire(&site).await;
        for line in lines {
            if let [key, "ok", _, result] = line.split(' ').collect::<Vec<_>>()[..] {
                assert_eq!(given.entry(key.to_owned()).or_insert_with(|| result.to_owned()), result);
            }
        }
    }

    // With no journal, a result can only come from the ledger.
    let clerk = Clerk { journal: tool_tests::Journal(site.folder.path().join("none")), ..site.clerk().await };
    assert!(given.len() > 150, "only {} calls ended", given.len());
    for (key, result) in &given {
        let outcome = run(&clerk, &saving(key)).await;
        assert_eq!((end(&outcome).as_str(), outcome.result_json()), ("ok replayed", Some(&**result)));
    }
    assert_eq!(site.journal().begun().into_iter().collect::<HashSet<_>>().len(), site.effects());
}

#[tokio::test]
async fn a_process_that_wakes_after_its_lease_takes_no_further_step() {
    let site = Site::new().await;
    let mut slow = Worker::paused(&site, 2000, "before");
    let clerk = Clerk { verdict: Verdict::RuleOut, ..site.clerk().await };
    let second = run(&clerk, &saving("a")).await;
    assert!(second.result_json().unwrap().contains("attempt-2"));

    slow.go();
    assert_eq!(slow.line(), "a outcome_unknown ran -");
    assert_eq!((run(&clerk, &saving("a")).await.result_json(), site.effects()), (second.result_json(), 1));
}

#[tokio::test]
async fn an_effect_that_is_not_seen_yet_stays_unknown_until_the_slow_process_records_it() {
    let site = Site::new().await;
    let mut slow = Worker::paused(&site, 2000, "during");
    let clerk = Clerk { verdict: Verdict::NotSeen, ..site.clerk().await };
    assert_eq!(end(&run(&clerk, &saving("a")).await), "outcome_unknown ledger");

    slow.go();
    assert!(slow.line().starts_with("a ok ran "));
    assert_eq!((end(&run(&clerk, &saving("a")).await).as_str(), site.effects()), ("ok replayed", 1));
}
