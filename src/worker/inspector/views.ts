import type { Failure } from "../../agent/failure.ts";
import type { ModelIdentity, Usage } from "../../agent/model.ts";
import type { CallFormat } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import type { Breakdown } from "../../analysis/breakdown.ts";
import type { Finding } from "../../analysis/findings/finding.ts";
import type { Price } from "../../analysis/price.ts";
import type { ResponseLine } from "../../analysis/response-lines.ts";
import type { Speed } from "../../analysis/speed.ts";
import type { SentPrompt } from "../../apis/sent-prompt.ts";
import type { ByHandAsk, HandReply } from "../../models/by-hand/hand-reply.ts";

/** One of a turn's exchanges, or without `exchangeId` its last. */
export interface Place {
  conversationId: string;
  messageId: string;
  exchangeId?: string;
}

export interface TurnView extends Speed {
  messageId: string;
  /** From 1, among the turns of its branch. */
  number: number;
  count: number;
  previousId?: string;
  nextId?: string;
  /** Its request is under way. */
  live: boolean;
  hasResults: boolean;
  format?: CallFormat;
  /** A grammar held its calls to the tools on offer. */
  constrained?: boolean;
  /** The label of the API that its last request went to. */
  api?: string;
  model?: ModelIdentity;

  usage?: Usage;
  estimate?: Usage;
  price?: Price;
  /** Oldest first. */
  attempts: { exchangeId: string; status?: number; failed: boolean }[];
}

export interface FindingsView {
  findings: Finding[];
  failure?: Failure;
  /** The keys of the tools that the turn knew and did not call. Absent where no miss could be asked about. */
  uncalled?: string[];
  madeCalls?: boolean;
}

export interface RequestView {
  body: string;
  /** Absent if the body is no request to a model. */
  prompt?: SentPrompt;
  /** Absent if nothing was recorded, in which case the body is our rendering of the history. */
  recorded?: { url: string; headers: Record<string, string>; replayable: boolean };
}

export interface ResponseView {
  status?: number;
  headers: Record<string, string>;
  failure?: Failure;
  duration?: number;
  /** Of the whole response. */
  lineCount: number;
  /** Of those that match the query. */
  matchCount: number;
  /** The index of `lines[0]` among the matches. */
  from: number;
  lines: ResponseLine[];
}

export interface TurnCost {
  messageId: string;
  number: number;
  /** The prompt's tokens. */
  tokens: number;
  reported: boolean;
  contextLimit?: number;
  compacted: boolean;
  /** Only for the turns near the chosen one. */
  breakdown?: Breakdown;
  /** No request was recorded, so the breakdown is of our rendering of the history. */
  rendered: boolean;
}

export interface CostView {
  turns: TurnCost[];
  /** Of the whole branch. `estimated` if any turn's usage was not reported. */
  total: Usage & { estimated: boolean; price?: Price };
}

export interface NextRequest extends CallFormat {
  body: string;
  prompt: SentPrompt;
  breakdown: Breakdown;
  /** It is near the context's limit, so it will be shortened before it is sent. */
  willCompact: boolean;
}

/** What a person may change before a turn goes on. */
export interface Editables {
  reply: HandReply;
  /** Its calls stand in its text. */
  inText: boolean;
  tools: ToolDefinition[];
  starters: ByHandAsk["starters"];
  results: { toolCallId: string; toolName: string; text: string; isError: boolean }[];
}

export interface Sample {
  /** The reply, which is a branch of its own. */
  messageId: string;
  outcome: "called" | "miscalled" | "other-tool" | "no-call" | "failed";
  /** The start of its call, its text or its failure. */
  summary: string;
}

export interface SampleSeries {
  conversationId: string;
  /** The turn that is run again. */
  messageId: string;
  toolKey: string;
  /** The lane of the reply that is on its way. Absent once the series has ended. */
  laneId?: string;
  results: Sample[];
}

declare module "../topics.ts" {
  interface Topics {
    /** The latest series of samples. */
    samples: SampleSeries;
    /** Counts the templated prompts that were fetched, each of which may bring a finding. */
    "template-revision": number;
  }
}
