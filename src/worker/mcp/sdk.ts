// Everything that needs the MCP SDK, as one module that is fetched when a server is first used.
import "./without-eval.ts";

export { fetchAttachable } from "../../mcp/attachables.ts";
export { ServerConnection } from "../../mcp/connection.ts";
export { definitionOfListed, resourceTool, serverTools } from "../../mcp/server-tools.ts";
