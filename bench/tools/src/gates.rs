//! Finding the tool and passing the gates, as a multiple of decoding the same arguments.

use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use cpu_time::ThreadTime;
use driftlock::Contract;
use driftlock_llm::ToolCall;

use crate::contracts::create_ticket::v1::CreateTicket;
use crate::contracts::find_order::v1::FindOrder;
use crate::contracts::refund::v1::Refund;
use crate::contracts::tool_sets::support::{self, Call};
use crate::desk::Desk;

/// Few enough to stay in the cache, as a call that has just been read from a response is.
const CALLS: usize = 100;
const PASSES: usize = 20;
const ROUNDS: usize = 400;

pub(crate) async fn measure(desk: &Desk) {
    let offer = black_box(support::ANTHROPIC.with_all());
    let gates = |call: &ToolCall| {
        let passed = async {
            match &offer.shape(call) {
                Ok(Call::FindOrder(call)) => kept(&call.scope(desk).await),
                Ok(Call::CreateTicket(call)) => kept(&call.scope(desk).await),
                Ok(Call::Refund(call)) => kept(&call.scope(desk).await),
                Err(_) => false,
            }
        };
        at_once(passed) == Poll::Ready(true)
    };

    println!("| Call | Bytes | Decoding, ns | With the gates, ns | Ratio |\n|---|--:|--:|--:|--:|");
    let mut rng = fastrand::Rng::with_seed(8);
    let orders = calls("find_order", &mut rng, |_| String::new());
    race("`find_order`", &orders, |call| kept(&FindOrder::from_json(&call.arguments)), gates);
    let refunds = calls("refund", &mut rng, |rng| format!(r#","cents":{}"#, rng.u16(1..50_000)));
    race("`refund`", &refunds, |call| kept(&Refund::from_json(&call.arguments)), gates);
    let tickets =
        calls("create_ticket", &mut rng, |rng| format!(r#","summary":"{}""#, "It broke. ".repeat(rng.usize(3..20))));
    race("`create_ticket`", &tickets, |call| kept(&CreateTicket::from_json(&call.arguments)), gates);

    let mut confirmed = Vec::new();
    for call in refunds {
        confirmed.extend(offer.run(desk, &call).await.pending().map(|pending| (call, pending.confirm("grace"))));
    }
    let (refunds, confirmations): (Vec<_>, Vec<_>) = confirmed.into_iter().unzip();
    let mut confirmations = confirmations.iter().cycle();
    let with_confirmation = |call: &ToolCall| {
        let passed = async {
            let Ok(Call::Refund(call)) = &offer.shape(call) else { return None };
            Some(kept(&call.scope(desk).await.ok()?.confirm(confirmations.next()?)))
        };
        at_once(passed) == Poll::Ready(Some(true))
    };
    race(
        "`refund`, resumed with its confirmation",
        &refunds,
        |call| kept(&Refund::from_json(&call.arguments)),
        with_confirmation,
    );
}

/// Polls as a runtime would, with none of its cost.
fn at_once<T>(future: impl Future<Output = T>) -> Poll<T> {
    pin!(future).poll(&mut Context::from_waker(Waker::noop()))
}

fn kept<T, E>(result: &Result<T, E>) -> bool {
    black_box(result).is_ok()
}

fn calls(name: &str, rng: &mut fastrand::Rng, rest: impl Fn(&mut fastrand::Rng) -> String) -> Vec<ToolCall> {
    let call = |number| {
        let arguments = format!(r#"{{"order":"{}-{:04}"{}}}"#, rng.char('A'..='Y'), rng.u16(..10_000), rest(rng));
        ToolCall { id: Some(format!("toolu_{number}")), name: name.to_owned(), arguments }
    };
    (0..CALLS).map(call).collect()
}

/// The two take turns, and each keeps its best round.
fn race(
    label: &str,
    calls: &[ToolCall],
    mut decode: impl FnMut(&ToolCall) -> bool,
    mut gates: impl FnMut(&ToolCall) -> bool,
) {
    let (mut alone, mut whole) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        alone = alone.min(nanoseconds(calls, &mut decode));
        whole = whole.min(nanoseconds(calls, &mut gates));
    }
    let bytes = calls.iter().map(|call| call.arguments.len()).sum::<usize>() / CALLS;
    println!("| {label} | {bytes} | {alone:.0} | {whole:.0} | {:.2} |", whole / alone);
}

#[inline(never)]
#[expect(clippy::cast_precision_loss, reason = "the count is small")]
fn nanoseconds(calls: &[ToolCall], mut pass: impl FnMut(&ToolCall) -> bool) -> f64 {
    let start = ThreadTime::now();
    assert!(calls.len() == CALLS && (0..PASSES).all(|_| calls.iter().all(&mut pass)), "a call did not pass");
    start.elapsed().as_secs_f64() * 1e9 / (CALLS * PASSES) as f64
}
