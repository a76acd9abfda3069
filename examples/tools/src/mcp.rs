//! The same tools as an MCP server, and the official client calling it.

use std::error::Error;

use driftlock_llm::ToolCall;
use driftlock_llm::tools::Offer;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

use crate::contracts::tool_sets::support;
use crate::desk::Desk;

struct Server {
    desk: Desk,
    offer: Offer<support::Set>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(serde_json::from_str(&self.offer.definitions()).map_err(internal)?))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(request.arguments.unwrap_or_default()).to_string();
        let outcome = self.offer.run(&self.desk, &ToolCall { id: None, name: request.name.into(), arguments }).await;
        // A real server would queue `outcome.pending()` for its staff here.
        let mut response = self.offer.results(&[outcome]).remove(0);
        match response["result"].take() {
            Value::Null => Err(serde_json::from_value(response["error"].take()).map_err(internal)?),
            result => Ok(serde_json::from_value::<CallToolResult>(result).map_err(internal)?.into()),
        }
    }
}

fn internal(_: serde_json::Error) -> ErrorData {
    ErrorData::internal_error("the answer could not be written", None)
}

/// Joins a server and a client by a pipe. `server.serve(rmcp::transport::stdio())` would serve another program.
pub async fn serve_and_call(desk: Desk) -> Result<(), Box<dyn Error>> {
    let (server_end, client_end) = tokio::io::duplex(1 << 16);
    let server = Server { desk, offer: support::MCP.with_all() };
    let (server, client) = tokio::join!(server.serve(server_end), ().serve(client_end));
    let (server, client) = (server?, client?);

    let names: Vec<_> = client.list_all_tools().await?.into_iter().map(|tool| tool.name).collect();
    println!("tools/list: {}", names.join(", "));
    assert_eq!(names, ["find_order", "create_ticket", "refund"]);

    let call = async |name: &'static str, arguments| -> Result<CallToolResult, Box<dyn Error>> {
        let request = CallToolRequestParams::new(name).with_arguments(serde_json::from_value(arguments)?);
        let result = client.call_tool(request).await.inspect_err(|error| println!("{name}: {error}"))?;
        println!("{name}: {}", serde_json::to_string(&result)?);
        Ok(result)
    };
    let order = call("find_order", json!({"order": "B-2002"})).await?;
    assert_eq!(order.structured_content.unwrap_or_default()["item"], "Piano");
    let ticket = call("create_ticket", json!({"order": "B-2002", "summary": "It is out of tune."})).await?;
    assert_eq!(ticket.is_error, Some(false));
    for arguments in [json!({"order": "B-2002", "cents": 100}), json!({"order": "B-2002", "cents": 100, "admin": true})]
    {
        assert_eq!(call("refund", arguments).await?.is_error, Some(true));
    }
    assert!(call("drop_tables", json!({})).await.is_err());

    client.cancel().await?;
    server.waiting().await?;
    Ok(())
}
