//! The way to the providers, which the program brings.

use std::time::Duration;

use driftlock::Contract;

use crate::{ProviderError, Request, Response};

/// The program's HTTP client and timer. Both methods may be written as `async fn`.
pub trait Client: Sync {
    /// Sends a request to its [`provider`](Request::provider), and reads the response.
    ///
    /// Give every response that has an HTTP status as `Ok`, so that its error can be read. Pass what
    /// [`EventStream::push`](crate::EventStream::push) gives to `show`.
    fn send<T: Contract>(
        &self,
        request: &Request<T>,
        show: impl FnMut(&str) + Send,
    ) -> impl Future<Output = Result<Response, ProviderError>> + Send;

    /// Waits before a retry, as `tokio::time::sleep` does.
    fn sleep(&self, wait: Duration) -> impl Future<Output = ()> + Send;
}
