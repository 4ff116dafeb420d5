import type { JsonObject } from "../../../agent/json.ts";
import type { ModelRequest } from "../../../agent/model-request.ts";
import type { Sampling } from "../../../agent/settings.ts";
import type { ApiName } from "../../../apis/index.ts";

/** Another agent's request. */
export interface RecordedRequest {
  api: ApiName;
  /** The body, as it was sent. */
  text: string;
  body: JsonObject;
  headers: Record<string, string>;
  /** What we would have sent in its place. Only what differs from this can be the user's doing. */
  counterpart: { request: ModelRequest; sampling: Sampling };
  /** Its entries hold nothing that is bound to what precedes them, so they stay even after a change. */
  hasLooseEntries?: boolean;
}
