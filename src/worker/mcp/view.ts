import type { Failure } from "../../agent/failure.ts";
import type { AuditFinding } from "../../analysis/audit/index.ts";
import type { Change } from "../../analysis/request-diff.ts";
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
    /** Counts additions to the servers' logs. Ask `mcp.traffic` again. */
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
  /** The audit of the catalog's tools, which follows the catalog by a moment. */
  findings?: AuditFinding[];
  /** Why there is no audit. */
  reviewFailure?: Failure;
  /** The command that would get round the failure. `mcp.useBridge` then points the server at it. */
  bridgeCommand?: string;
}

/** Estimated tokens. */
export interface CatalogCost {
  /** By name, as function calling sends them. */
  tools: Map<string, number>;
  /** Of each entry in the lists of prompts, templates and resources, by kind and key: `prompt greet`. */
  offers: Map<string, number>;
  instructions: number;
}

export interface CatalogChanges {
  firstReadAt: number;
  /** Newest first. Each came between the readings at `since` and `at`. */
  revisions: { since: number; at: number; changes: Omit<Change, "part">[] }[];
}

export interface RpcSummary {
  serial: number;
  at: number;
  /** Of the first message. */
  direction: "sent" | "received";
  method: string;
  /** The tool, prompt or resource that it is about. */
  subject?: string;
  /** `listening` is a request that is meant to stay open, and `stray` an answer to no known request. */
  outcome: "result" | "error" | "unanswered" | "listening" | "cancelled" | "notification" | "stray";
  tookMs?: number;
}

/** A request with its answer, or a notification. */
export interface RpcExchange extends RpcSummary {
  request?: LoggedMessage;
  answer?: LoggedMessage;
}

export interface LoggedMessage {
  /** Indented JSON, cut short when `isCut`. */
  text: string;
  isCut: boolean;
}

export interface TrafficFilter {
  query: string;
  onlyFaults: boolean;
}
