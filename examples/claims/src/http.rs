//! A real [`Client`], for a local OpenAI-compatible server. It blocks, which a server with many claims would not.

use std::io::Read;
use std::time::Duration;

use driftlock::{Contract, Provider};
use driftlock_llm::{Client, ProviderError, Request, Response};

/// The server's base URL, such as `http://127.0.0.1:8080/v1`.
pub struct Http(pub String);

impl Client for Http {
    async fn send<T: Contract>(
        &self,
        request: &Request<T>,
        mut show: impl FnMut(&str) + Send,
    ) -> Result<Response, ProviderError> {
        if request.provider() != Provider::OpenAi {
            return Err(ProviderError::transient("there is no server for this provider"));
        }
        let call = ureq::post(format!("{}/chat/completions", self.0)).config().http_status_as_error(false).build();
        let call = request.headers().iter().fold(call, |call, &(name, value)| call.header(name, value));
        let (head, body) = call.send(request.body()).map_err(ProviderError::transient)?.into_parts();
        let (mut stream, mut body, mut chunk) =
            (request.read_stream(head.status.as_u16()), body.into_reader(), [0; 4096]);
        while let length @ 1.. = body.read(&mut chunk).map_err(ProviderError::transient)? {
            show(stream.push(&chunk[..length]));
        }
        Ok(stream.finish().with_headers(&head.headers))
    }

    async fn sleep(&self, wait: Duration) {
        tokio::time::sleep(wait).await;
    }
}
