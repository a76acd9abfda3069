//! The provider's id of a response.

use driftlock::Provider;
use driftlock_llm::Response;
use provider_tests::bodies::events;
use serde_json::json;

#[test]
fn the_id_of_the_response_is_read_and_not_that_of_a_part() {
    let bodies = [
        (Provider::OpenAi, json!({"id": "r-1", "choices": []}), None),
        (Provider::Gemini, json!({"responseId": "r-1", "candidates": []}), None),
        (
            Provider::Anthropic,
            json!({"id": "r-1", "type": "message", "content": [{"type": "tool_use", "id": "t", "name": "f"}]}),
            Some(("message_start", "message")),
        ),
        (
            Provider::OpenAiResponses,
            json!({"id": "r-1", "status": "completed", "output": [{"type": "message", "id": "m"}]}),
            Some(("response.completed", "response")),
        ),
    ];
    for (provider, body, wrapper) in bodies {
        assert_eq!(Response::read(provider, 200, body.to_string()).id(), Some("r-1"), "{provider:?}");
        let event = wrapper.map_or(body.clone(), |(kind, key)| json!({"type": kind, key: body}));
        assert_eq!(Response::read(provider, 200, events(&[event])).id(), Some("r-1"), "{provider:?}");
    }
    let prose = json!({"id": "call me on 555 0142", "choices": []});
    assert_eq!(Response::read(Provider::OpenAi, 200, prose.to_string()).id(), None);
}
