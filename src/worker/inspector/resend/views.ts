import type { ModelChoice, Settings } from "../../../agent/settings.ts";
import type { Change } from "../../../analysis/request-diff.ts";
import type { DiffLine } from "../../../analysis/text-diff.ts";
import type { ApiName } from "../../../apis/index.ts";
import type { TextProblem } from "../../../models/endpoint/recorded/read-edited.ts";

/** A request to show before it is sent. */
export interface Resend {
  conversationId: string;
  /** The turn to send again. Without it, the turn that comes next on the open branch. */
  messageId?: string;
  /** The text to edit is that of the turn's exchange, and not what would be sent for the turn today. */
  editsExchange?: boolean;
  /** One of the turn's attempts, in place of its last. */
  exchangeId?: string;
  /** They stay in the conversation's settings, unless the request is an edited one. */
  settings: Partial<Settings>;
  /** They hold for this request only. */
  once?: Partial<Settings>;
  /** The body as the user has written it. */
  edited?: string;
}

export interface ResendPreview {
  /** The body that will be sent. A model that is no endpoint gets its content. */
  text: string;
  model?: ModelChoice;
  endpoint?: Destination;
  /** The model that the turn went to, where that is known and is not `model`. */
  recordedModel?: ModelChoice;
  /** The turn's own API first, and then the endpoint's, where they differ and either will do. */
  apis?: { name: ApiName; label: string }[];
  /** `unsendable`: the recorded request is of an API that we only read. */
  basis: "recorded" | "transcript" | "unsendable" | "own";
  /** The body leaves out a history that it names by an id. */
  usesStoredHistory: boolean;
  /** Absent if there is no recorded request to compare with. */
  difference?: Difference;
  /** Why the edited text cannot be sent. */
  problem?: TextProblem;
}

export interface Destination {
  baseUrl: string;
  url: string;
  api: ApiName;
  /** As the body names it. */
  modelId: string;
  /** Those that the body depends on. */
  headers: Record<string, string>;
  isAccepted: boolean;
  hasKey: boolean;
}

export interface Difference {
  /** Byte for byte. */
  isIdentical: boolean;
  changes: Change[];
  /** Of the indented JSON, which leaves nothing out. Empty when only white space differs. */
  lines: DiffLine[];
}
