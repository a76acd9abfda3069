//! One request, stated once, as each provider gets it.

use driftlock::Export;
use driftlock::Provider::{
    self, Anthropic, Gemini, LlamaCpp, Ollama, OllamaNative, OpenAi, OpenAiCompatible, OpenAiResponses, Vllm,
};
use driftlock_llm::tools::ToolOutcome;
use driftlock_llm::{ErrorKind, Failure, Recovery, Request, Response, ToolCall, ToolChoice, Transcript};
use provider_tests::{Revision1, VISIT, Visit};
use serde_json::{Value, json};
use tool_tests::{Clerk, Pay, Search, Total, office, reading};

use crate::set_up;

const EXPORTS: [Export<Visit>; 9] = [
    Visit::OPENAI,
    Visit::OPENAI_RESPONSES,
    Visit::ANTHROPIC,
    Visit::GEMINI,
    Visit::LLAMA_CPP,
    Visit::VLLM,
    Visit::OLLAMA,
    Visit::OLLAMA_NATIVE,
    Visit::OPENAI_COMPATIBLE,
];
const PNG: &[u8] = b"\x89PNG\r\n";
const PDF: &[u8] = b"%PDF-1";

fn aimed(request: &Request<Visit>, provider: Provider) -> Request<Visit> {
    let export = EXPORTS.into_iter().find(|export| export.provider() == provider).unwrap();
    request.clone().aimed_at(export).model("m")
}

fn blank() -> Request<Visit> {
    Request::new(Visit::OPENAI).model("m").token_limit(99)
}

fn asking() -> Request<Visit> {
    blank().system("S").user("U").tools(&office::OPENAI.with::<Search>().with::<Total>())
}

fn body(request: &Request<Visit>) -> Value {
    request.check().unwrap();
    serde_json::from_str(&request.body()).unwrap()
}

fn messages(request: &Request<Visit>) -> Vec<Value> {
    let body = body(request);
    ["messages", "input", "contents"].iter().find_map(|key| body[key].as_array()).unwrap().clone()
}

fn complaint(request: &Request<Visit>) -> String {
    request.check().unwrap_err().to_string()
}

fn search(folder: &str) -> Value {
    json!({"folder": folder, "query": "tea", "limit": 3})
}

/// A turn with private reasoning, a call that may run and one that may not.
fn two_calls(provider: Provider) -> Response {
    let each = |write: fn(&str, Value) -> Value| [write("a.1", search("own")), write("a.2", search("payroll"))];
    let body = match provider {
        Anthropic => {
            let [one, two] = each(|id, input| json!({"type": "tool_use", "id": id, "name": "search", "input": input}));
            let thinking = json!({"type": "thinking", "thinking": "Hm.", "signature": "PRIVATE"});
            json!({"stop_reason": "tool_use", "content": [thinking, {"type": "text", "text": "Looking."}, one, two]})
        }
        Gemini => {
            let [mut one, two] = each(|_, args| json!({"functionCall": {"name": "search", "args": args}}));
            one["thoughtSignature"] = "PRIVATE".into();
            json!({"candidates": [{"finishReason": "STOP", "content": {"parts": [{"text": "Looking."}, one, two]}}]})
        }
        OpenAiResponses => {
            let [one, two] = each(
                |id, it| json!({"type": "function_call", "call_id": id, "name": "search", "arguments": it.to_string()}),
            );
            let said = json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Looking."}]});
            json!({"status": "completed", "output": [{"type": "reasoning", "encrypted_content": "PRIVATE"}, said, one, two]})
        }
        OllamaNative => {
            let calls = each(|_, arguments| json!({"function": {"name": "search", "arguments": arguments}}));
            json!({"done_reason": "stop", "message": {"content": "Looking.", "thinking": "PRIVATE", "tool_calls": calls}})
        }
        _ => {
            let calls = each(|id, it| json!({"id": id, "function": {"name": "search", "arguments": it.to_string()}}));
            let message = json!({"content": "Looking.", "reasoning_content": "PRIVATE", "tool_calls": calls});
            json!({"choices": [{"finish_reason": "tool_calls", "message": message}]})
        }
    };
    Response::read(provider, 200, body.to_string())
}

/// A request that the provider has answered with calls, and their outcomes.
async fn mid_loop(clerk: &Clerk, request: &Request<Visit>) -> (Request<Visit>, Vec<ToolOutcome>) {
    let open = request.clone().continued(&two_calls(request.provider()), []);
    let calls: Vec<_> = open.open_calls().into_iter().cloned().collect();
    (open, office::OPENAI.with_all().aimed_at(request.provider()).unwrap().run_all(clerk, &calls).await)
}

/// How a provider gets those two calls and their results when another one's model made them.
fn foreign_form(provider: Provider, [good, bad]: [String; 2]) -> Value {
    let (own, payroll) = (search("own"), search("payroll"));
    let ids = ["call00001", "call00002"];
    match provider {
        Anthropic => json!([
            {"role": "assistant", "content": [
                {"type": "text", "text": "Looking."},
                {"type": "tool_use", "id": ids[0], "name": "search", "input": own},
                {"type": "tool_use", "id": ids[1], "name": "search", "input": payroll},
            ]},
            {"role": "user", "content": [
                {"type": "tool_result", "tool_use_id": ids[0], "content": good, "is_error": false},
                {"type": "tool_result", "tool_use_id": ids[1], "content": bad, "is_error": true},
            ]},
        ]),
        Gemini => json!([
            {"role": "model", "parts": [
                {"text": "Looking."},
                {"functionCall": {"name": "search", "args": own}, "thoughtSignature": "skip_thought_signature_validator"},
                {"functionCall": {"name": "search", "args": payroll}},
            ]},
            {"role": "user", "parts": [
                {"functionResponse": {"name": "search", "response": {"output": good}}},
                {"functionResponse": {"name": "search", "response": {"error": bad}}},
            ]},
        ]),
        OpenAiResponses => json!([
            {"role": "assistant", "content": "Looking."},
            {"type": "function_call", "call_id": ids[0], "name": "search", "arguments": own.to_string()},
            {"type": "function_call", "call_id": ids[1], "name": "search", "arguments": payroll.to_string()},
            {"type": "function_call_output", "call_id": ids[0], "output": good},
            {"type": "function_call_output", "call_id": ids[1], "output": bad},
        ]),
        OllamaNative => json!([
            {"role": "assistant", "content": "Looking.", "tool_calls": [
                {"id": ids[0], "function": {"name": "search", "arguments": own}},
                {"id": ids[1], "function": {"name": "search", "arguments": payroll}},
            ]},
            {"role": "tool", "tool_call_id": ids[0], "tool_name": "search", "content": good},
            {"role": "tool", "tool_call_id": ids[1], "tool_name": "search", "content": bad},
        ]),
        _ => json!([
            {"role": "assistant", "content": "Looking.", "tool_calls": [
                {"id": ids[0], "type": "function", "function": {"name": "search", "arguments": own.to_string()}},
                {"id": ids[1], "type": "function", "function": {"name": "search", "arguments": payroll.to_string()}},
            ]},
            {"role": "tool", "tool_call_id": ids[0], "content": good},
            {"role": "tool", "tool_call_id": ids[1], "content": bad},
        ]),
    }
}

#[tokio::test]
async fn a_tool_loop_goes_on_with_any_other_provider_and_comes_back() {
    let (_site, clerk) = set_up().await;
    for from in EXPORTS.map(Export::provider) {
        let first = aimed(&asking(), from);
        let (open, outcomes) = mid_loop(&clerk, &first).await;
        let next = open.results(&outcomes);
        let in_any_form = first.clone().continued(&two_calls(from), office::GEMINI.results(&outcomes));
        let in_chat_form = first.continued(&two_calls(from), office::OPENAI.results(&outcomes));
        assert!(next.turns() == in_any_form.turns() && next.turns() == in_chat_form.turns(), "{from}");
        assert!(next.body().contains("PRIVATE") && !next.clone().model("other").body().contains("PRIVATE"));

        for to in EXPORTS.map(Export::provider).into_iter().filter(|&to| to != from) {
            let moved = aimed(&next, to);
            let added = Value::from(&messages(&moved)[messages(&aimed(&asking(), to)).len()..]);
            assert_eq!(added, foreign_form(to, [outcomes[0].text(), outcomes[1].text()]), "{from} to {to}");
            assert!(
                moved
                    .body()
                    .contains(&office::OPENAI.with::<Search>().with::<Total>().aimed_at(to).unwrap().definitions())
            );
            assert_eq!(aimed(&moved, from).body(), next.body());
        }
    }
}

#[tokio::test]
async fn a_stored_conversation_gives_the_same_body_in_another_process() {
    let (_site, clerk) = set_up().await;
    let offer = office::OPENAI.with_all();
    for export in EXPORTS {
        let first = Request::new(export).prompt(&Revision1 { message: "Cold." }).model("m").system("S").attach(PNG);
        let first = first.cache_mark().context_window(9999).tools(&offer);
        let (open, outcomes) = mid_loop(&clerk, &first).await;
        let half = open.clone().results(&outcomes[..1]);
        assert!(complaint(&half).contains("no result"));

        let stored = serde_json::to_string(&half.transcript()).unwrap();
        let transcript: Transcript = serde_json::from_str(&stored).unwrap();
        assert!(!format!("{transcript:?}").contains("Cold"));
        let resumed = Request::new(export).with_transcript(transcript).tools(&offer).context_window(9999);
        assert_eq!(resumed.open_calls().len(), 1);
        let whole = resumed.results(&outcomes[1..]);
        assert_eq!(body(&whole), body(&open.results(&outcomes)));
        assert!(whole.body().contains("PRIVATE"));
        assert!(complaint(&whole.results(&outcomes[1..])).contains("no open call"));
    }
}

#[test]
fn a_transcript_of_format_1_opens_and_a_damaged_one_does_not() {
    let stored = r#"{"format":1,"provider":"anthropic","model":"m","token_limit":9,"size_limit":null,"settings":"{}",
        "prompt":[1,"ab"],"instructions":"I","system":null,"native_to":null,"turns":[{"user":"U"},{"file":"JVBERi0x"},
        {"example":"{}"},"cache_mark",{"user":"V"},{"tools":{"text":"","calls":[{"call":{"id":"a","name":"n","arguments":"{}"},
        "result":{"call_id":"a","name":"n","text":"R","is_error":false}}],
        "original":{"provider":"anthropic","model":"m","preamble":"00","messages":["{\"role\":\"assistant\"}"]}}},{"assistant":"A"}]}"#;
    let read = |text: &str| serde_json::from_str::<Transcript>(text);
    let transcript = read(stored).unwrap();
    assert_eq!(serde_json::to_value(&transcript).unwrap(), serde_json::from_str::<Value>(stored).unwrap());
    assert!(complaint(&Request::new(Visit::OPENAI).with_transcript(transcript)).contains("no model"));
    for (good, bad) in [(r#""format":1"#, r#""format":2"#), ("JVBERi0x", "?"), (r#"\"}"]"#, r#"\"}],{"]"#)] {
        assert!(read(&stored.replace(good, bad)).is_err(), "{bad}");
    }
}

#[tokio::test]
async fn results_are_put_in_the_order_of_their_calls() {
    let (_site, clerk) = set_up().await;
    for provider in [OpenAi, Gemini, OllamaNative] {
        let (open, outcomes) = mid_loop(&clerk, &aimed(&asking(), provider)).await;
        let late = open.clone().user("Hurry.").results(&outcomes[1..]).results(&outcomes[..1]);
        assert_eq!(body(&late), body(&open.results(&outcomes).user("Hurry.")), "{provider}");
    }
}

#[tokio::test]
async fn a_result_that_could_answer_either_call_is_not_guessed_at() {
    let (_site, clerk) = set_up().await;
    let (open, _) = mid_loop(&clerk, &aimed(&asking(), Gemini)).await;
    let rewritten =
        |folder| ToolCall { id: None, name: "search".into(), arguments: json!({"folder": folder}).to_string() };
    let outcomes = office::GEMINI.with_all().run_all(&clerk, &["own", "payroll"].map(rewritten)).await;
    assert!(complaint(&open.clone().results(&outcomes[1..])).contains("could answer several"));
    assert!(open.results(&outcomes).check().is_ok());
}

#[test]
fn earlier_calls_get_the_wrapper_of_the_present_provider() {
    let (plain, wrapped) = (json!({"due-date": "May"}), json!({"value": {"due-date": "May"}}));
    let after = |provider, reply: Value| {
        let request = aimed(&blank().user("U").tools(&tool_tests::tool_sets::diary::OPENAI.with_all()), provider);
        request.continued(&Response::read(provider, 200, reply.to_string()), [])
    };
    let sent = |request: Request<Visit>, provider| serde_json::to_value(aimed(&request, provider)).unwrap();

    let call = json!({"type": "tool_use", "id": "a", "name": "remind", "input": plain});
    let moved = sent(after(Anthropic, json!({"stop_reason": "tool_use", "content": [call]})), Gemini);
    assert_eq!(moved["contents"][1]["parts"][0]["functionCall"]["args"], wrapped);
    let parts = json!([{"functionCall": {"name": "remind", "args": wrapped}}]);
    let moved =
        sent(after(Gemini, json!({"candidates": [{"finishReason": "STOP", "content": {"parts": parts}}]})), Anthropic);
    assert_eq!(moved["messages"][1]["content"][0]["input"], plain);
}

#[test]
fn a_setting_goes_to_the_providers_that_have_it_under_their_own_name() {
    let first = aimed(&blank().user("U"), OllamaNative).setting("topP", 0.5).setting("stop", "END").setting("seed", 7);
    let first = first.setting("top_k", 9).setting("num_ctx", 8192).setting("temperature", 1).setting("temperature", ());
    let settings = |request: &Request<Visit>| {
        let mut body = body(request);
        let own = ["options", "generationConfig"].map(|key| body[key].take()).into_iter().find(Value::is_object);
        let mut own = own.unwrap_or(body);
        let is_a_setting =
            |key: &str| ["top", "stop", "seed", "num_ctx", "temp"].iter().any(|start| key.starts_with(start));
        own.as_object_mut().unwrap().retain(|key, _| is_a_setting(key));
        own
    };
    for (provider, expected) in [
        (OllamaNative, json!({"top_p": 0.5, "stop": ["END"], "seed": 7, "top_k": 9, "num_ctx": 8192})),
        (LlamaCpp, json!({"top_p": 0.5, "stop": ["END"], "seed": 7, "top_k": 9})),
        (OpenAi, json!({"top_p": 0.5, "stop": ["END"], "seed": 7})),
        (OpenAiResponses, json!({"top_p": 0.5})),
        (Anthropic, json!({"top_p": 0.5, "stop_sequences": ["END"], "top_k": 9})),
        (Gemini, json!({"topP": 0.5, "stopSequences": ["END"], "seed": 7, "topK": 9})),
    ] {
        assert_eq!(settings(&aimed(&aimed(&first, Anthropic), provider)), expected, "{provider}");
        assert_eq!(settings(&aimed(&blank(), provider).with_transcript(first.transcript())), expected, "{provider}");
    }
    let with_tools = blank().user("U").setting("tools", json!([{"type": "web_search"}]));
    assert!(complaint(&aimed(&with_tools, Gemini)).contains("`tools` was written for `openai`"));
}

#[test]
fn files_share_a_message_with_the_text_around_them() {
    let sent = |provider, file| messages(&aimed(&blank().user("A").attach(file).user("B").user("C"), provider));
    let (png, pdf) = ("iVBORw0K", "JVBERi0x");
    let (png_url, pdf_url) = (format!("data:image/png;base64,{png}"), format!("data:application/pdf;base64,{pdf}"));
    let source = |kind, data| json!({"type": "base64", "media_type": kind, "data": data});
    let cases = [
        (OpenAi, PNG, json!({"type": "image_url", "image_url": {"url": png_url}})),
        (OpenAi, PDF, json!({"type": "file", "file": {"filename": "document.pdf", "file_data": pdf_url}})),
        (OpenAiResponses, PNG, json!({"type": "input_image", "image_url": png_url, "detail": "auto"})),
        (OpenAiResponses, PDF, json!({"type": "input_file", "filename": "document.pdf", "file_data": pdf_url})),
        (Anthropic, PNG, json!({"type": "image", "source": source("image/png", png)})),
        (Anthropic, PDF, json!({"type": "document", "source": source("application/pdf", pdf)})),
        (Gemini, PDF, json!({"inlineData": {"mimeType": "application/pdf", "data": pdf}})),
    ];
    for (provider, file, expected) in cases {
        let messages = sent(provider, file);
        let parts = &messages[0][if provider == Gemini { "parts" } else { "content" }];
        assert_eq!(
            (messages.len(), &parts[0]["text"], &parts[1], &parts[2]["text"]),
            (2, &json!("A"), &expected, &json!("B"))
        );
    }
    assert_eq!(sent(OllamaNative, PNG)[0], json!({"role": "user", "content": "A\n\nB", "images": [png]}));
}

#[test]
fn what_a_provider_cannot_take_is_an_error() {
    let says = |request: Request<Visit>, provider, words: &str| {
        let complaint = complaint(&aimed(&request, provider));
        assert!(complaint.contains(words), "{complaint}");
    };
    for provider in [LlamaCpp, Vllm, Ollama, OllamaNative, OpenAiCompatible] {
        says(asking().attach(PDF), provider, "application/pdf");
    }
    says(asking().attach(b"GIF89a"), Gemini, "image/gif");
    says(asking().attach("a letter"), OpenAi, "no PNG");
    says(asking().tool_choice(ToolChoice::Required), Ollama, "cannot force");
    says(asking().tool_choice(ToolChoice::tool::<Pay>()), OpenAi, "`pay`, which is not on offer");
    says(blank().user("U").tool_choice(ToolChoice::Required), OpenAi, "no tools");
    says(asking().tools(&reading::OPENAI.with_all()), Gemini, "`reading` is not exported for `gemini`");
    says((0..5).fold(asking(), |request, _| request.user("U").cache_mark()), Anthropic, "5 cache marks");
    says(asking().member("messages", r#"[{"role": "user"}]"#).unwrap(), Gemini, "`messages` was written for `openai`");
    says(asking().continued(&two_calls(OpenAi), [json!({"role": "own"})]), Gemini, "only `openai` can read");
    let thinking = aimed(&asking(), Anthropic).member("thinking", r#"{"type": "enabled"}"#).unwrap();
    says(thinking.clone().tool_choice(ToolChoice::Required), Anthropic, "`thinking`");
    assert_eq!(body(&aimed(&thinking, OpenAi))["thinking"], Value::Null);
    assert!(complaint(&thinking.aimed_at(Visit::OPENAI)).contains("no model"));
}

#[test]
fn a_tool_choice_is_written_for_each_provider_and_lapses_after_a_call() {
    let choices = [ToolChoice::None, ToolChoice::Required, ToolChoice::tool::<Search>()];
    let config = |config| json!({"functionCallingConfig": config});
    let cases = [
        (OpenAi, json!(["none", "required", {"type": "function", "function": {"name": "search"}}])),
        (OpenAiResponses, json!(["none", "required", {"type": "function", "name": "search"}])),
        (Anthropic, json!([{"type": "none"}, {"type": "any"}, {"type": "tool", "name": "search"}])),
        (LlamaCpp, json!(["none", "required", "required"])),
        (
            Gemini,
            json!(
                [
                    json!({"mode": "NONE"}),
                    json!({"mode": "ANY"}),
                    json!({"mode": "ANY", "allowedFunctionNames": ["search"]})
                ]
                .map(config)
            ),
        ),
    ];
    for (provider, expected) in cases {
        let key = if provider == Gemini { "toolConfig" } else { "tool_choice" };
        let requests = choices.map(|choice| aimed(&asking().tool_choice(choice), provider));
        assert_eq!(json!(requests.each_ref().map(|request| body(request)[key].take())), expected);
        assert_eq!(requests[2].body().contains(r#""total""#), provider != LlamaCpp);
        assert!(!requests[2].clone().continued(&two_calls(provider), []).body().contains(key));
    }
    let unable = body(&aimed(&asking().tool_choice(ToolChoice::None), OllamaNative));
    assert!(unable["tools"].is_null() && unable["format"].is_object());
    let both = body(&asking().member("tools", r#"[{"type": "web_search"}]"#).unwrap());
    assert_eq!(both["tools"][2], json!({"type": "web_search"}));
}

#[test]
fn a_reply_that_goes_against_the_tool_choice_is_bad_output() {
    let call = json!({"id": "a", "function": {"name": "search", "arguments": "{}"}});
    let messages = [json!({"content": VISIT}), json!({"tool_calls": [call]})];
    let passes = |choice| {
        messages.each_ref().map(|message| {
            let body = json!({"choices": [{"message": message, "finish_reason": "stop"}]});
            match asking().tool_choice(choice).read(200, body.to_string()).answer(Visit::OPENAI) {
                Err(Failure::Provider(error)) if error.kind() == ErrorKind::BadOutput => false,
                other => other.map(|_| true).unwrap(),
            }
        })
    };
    assert_eq!(
        [ToolChoice::Auto, ToolChoice::None, ToolChoice::Required].map(passes),
        [[true, true], [true, false], [false, true]]
    );
    assert_eq!(
        [ToolChoice::tool::<Search>(), ToolChoice::tool::<Total>()].map(passes),
        [[false, true], [false, false]]
    );

    let forced = Recovery::new(asking().tool_choice(ToolChoice::tool::<Total>())).reasks(1);
    let outcome = forced.run(|_| Ok(two_calls(OpenAi)));
    assert!(outcome.attempts()[0].reask().unwrap().contains("Call only `total`"));
}

#[test]
fn a_cache_mark_goes_on_the_block_before_it() {
    let request = blank().system("S").cache_mark().user("U").assistant("A").cache_mark().user("V");
    let cached = |text| json!([{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]);
    let sent = body(&aimed(&request, Anthropic));
    assert_eq!((&sent["system"], &sent["messages"][1]["content"]), (&cached("S"), &cached("A")));
    let tools_only = blank().tools(&office::OPENAI.with::<Search>()).cache_mark().user("U");
    assert!(body(&aimed(&tools_only, Anthropic))["tools"][0]["cache_control"].is_object());

    let marked = |provider, model| {
        let has_mark =
            |message: &Value| message["content"][0]["prompt_cache_breakpoint"] == json!({"mode": "explicit"});
        messages(&aimed(&request, provider).model(model)).iter().map(has_mark).collect::<Vec<_>>()
    };
    assert_eq!(marked(OpenAi, "gpt-5.6-mini"), [true, false, true, false]);
    assert_eq!(marked(OpenAiResponses, "gpt-6"), [true, true, false, false]);
    assert_eq!(marked(OpenAi, "gpt-4.1"), [false; 4]);
    assert_eq!(
        aimed(&request, Gemini).body(),
        aimed(&blank().system("S").user("U").assistant("A").user("V"), Gemini).body()
    );
}

#[test]
fn a_conversation_over_its_size_limit_is_not_sent() {
    let request = blank().system("12").user("ä").attach(PDF);
    assert!(request.clone().size_limit(10).check().is_ok());
    assert_eq!(request.size_limit(9).check().unwrap_err().kind(), ErrorKind::TooLong);

    let (small, long) = (aimed(&blank().user("U").size_limit(500), Anthropic), json!("x".repeat(500)));
    let fetched = json!({"stop_reason": "pause_turn", "content": [{"type": "web_fetch_tool_result", "content": long}]});
    let paused = small.clone().continued(&Response::read(Anthropic, 200, fetched.to_string()), []);
    for request in [paused, small.member("system", &long.to_string()).unwrap()] {
        assert_eq!(request.check().unwrap_err().kind(), ErrorKind::TooLong);
    }
}

#[test]
fn mcp_is_told_each_tool_s_risk() {
    let tools: Vec<Value> = serde_json::from_str(&office::MCP.with_all().definitions()).unwrap();
    let hints =
        |tool: &Value| ["readOnlyHint", "destructiveHint"].map(|key| tool["annotations"][key].as_bool().unwrap());
    assert_eq!(
        tools.iter().map(hints).collect::<Vec<_>>(),
        [[true, false], [true, false], [false, false], [false, true]]
    );
}
