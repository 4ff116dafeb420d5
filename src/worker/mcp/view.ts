import type { Elicitation, ElicitationAnswer } from "../../mcp/call.ts";
import type { ConnectionState } from "../../mcp/connection.ts";
import type { ServerConfig } from "../../mcp/server-config.ts";

declare module "../pending.ts" {
  interface PendingKinds {
    elicitation: { request: Elicitation; answer: ElicitationAnswer };
  }
}

declare module "../topics.ts" {
  interface Topics {
    /** Published whenever a server, its state or its lists change. */
    "mcp-servers": ServerView[];
    /** Counts additions to the servers' logs. Ask `mcp.log` again. */
    "mcp-log-revision": number;
  }
}

/** A server as the profile keeps it. */
export interface StoredServer extends ServerConfig {
  id: string;
  /** The name that it had first, once it has another. Its tools' switches and wordings stay under it. */
  key?: string;
  enabled: boolean;
  addedAt: number;
  /** With `false`, its headers and client secret last until the tab closes or reloads. */
  remember?: boolean;
  /** The bridge that the user has to run, when `url` is a bridge's. */
  startCommand?: string;
  /** What that bridge runs. The first release kept it only inside `startCommand`. */
  commandLine?: string;
  /** It was given credentials that were not to be remembered, and this tab does not have them. */
  lacksCredentials?: boolean;
}

/** What the user typed. A blank name is made up from the address or the command. */
export type ServerDraft = Pick<StoredServer, "remember"> & { isFromConfig?: boolean } & (
    ServerConfig | (Pick<ServerConfig, "name" | "timeoutMs" | "handshakeOnly"> & { commandLine: string })
  );

export interface ServerView
  extends ConnectionState, Pick<StoredServer, "id" | "name" | "url" | "enabled" | "startCommand"> {
  isSignedIn: boolean;
  /** The command that would get round the failure. `mcp.useBridge` then points the server at it. */
  bridgeCommand?: string;
}

export interface LogEntry {
  serial: number;
  at: number;
  direction: "sent" | "received";
  kind: "request" | "notification" | "result" | "error";
  /** For an answer, the method of its request. */
  method: string;
  /** The tool, prompt or resource that it is about. */
  subject?: string;
  /** For an answer, the time since its request. */
  tookMs?: number;
  /** Indented JSON, cut short when `isCut`. */
  text: string;
  isCut: boolean;
}
