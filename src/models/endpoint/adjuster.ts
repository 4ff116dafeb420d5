import type { Notice } from "../../agent/failure.ts";
import type { ModelOutcome } from "../../agent/model.ts";
import type { ModelRequest } from "../../agent/model-request.ts";
import { say } from "../../agent/say.ts";
import {
  type AdjustedRequest,
  describeQuirk,
  quirksFor,
  type RequestWriter,
  withQuirk,
  writeAdjusted,
} from "../../apis/adjust.ts";
import type { WriteContext } from "../../apis/api.ts";
import { API_NAMES, type ApiName, APIS } from "../../apis/index.ts";
import { type Quirk, SAYS_NOTHING } from "../../apis/quirk.ts";
import type { Attempt } from "./attempt.ts";

/** How a model is asked: through which API, and with which changes. */
export interface Approach {
  api: ApiName;
  quirks: Quirk[];
}

/** llama-server reports its template's objections with status 500. */
const OBJECTIONS = new Set(["request-refused", "server-error", "images-unsupported"]);
const MOST_REFUSALS = 20;
const MOST_REFUSALS_A_TOOL = 5;

export function describeApiChange(api: ApiName): string {
  return say`This model is asked through the ${APIS[api].label} API.`;
}

/** Holds the form in which one request is sent, and finds the next to try each time that it is refused. */
export class Adjuster {
  current: Approach & { sent: AdjustedRequest };
  /** The refusal to report, when the latest only says that the server lacks the API that it had asked for. */
  firstRefusal: ModelOutcome | undefined;
  readonly #request: ModelRequest;
  readonly #context: WriteContext;
  readonly #writer: RequestWriter | undefined;
  readonly #refusedBodies = new Set<string>();
  readonly #triedApis = new Set<ApiName>();
  /** The API that any of the errors so far has asked for. */
  #demanded: ApiName | undefined;
  #beforeApiChange: { approach: Adjuster["current"]; refused: Attempt } | undefined;
  #hasRepeated = false;

  constructor(request: ModelRequest, context: WriteContext, start: Approach, writer?: RequestWriter) {
    this.#writer = writer;
    this.#request = request;
    this.#context = context;
    this.current = this.#write(start);
  }

  /** Changes `current` and says how, or gives nothing when nothing is left to try. */
  afterRefusal(refused: Attempt): Notice | undefined {
    const { apiError, outcome } = refused;
    const code = outcome.failure?.code ?? "";
    const most = MOST_REFUSALS + MOST_REFUSALS_A_TOOL * this.#request.tools.length;
    this.firstRefusal = undefined;
    if (
      !apiError ||
      (apiError.status ?? 0) > 500 ||
      code === "rate-limited" ||
      this.#refusedBodies.size >= most
    )
      return undefined;
    this.#refusedBodies.add(this.current.sent.text);
    this.#triedApis.add(this.current.api);
    if (code === "wrong-url" && this.#beforeApiChange) return this.#goBack(this.#beforeApiChange);

    const error = apiError.searchText;
    this.#demanded ??= API_NAMES.find(
      (name) => !this.#triedApis.has(name) && APIS[name].demandedBy?.test(error),
    );
    // The quirk that avoids a change of API turns reasoning off, so it comes second when the user has set an effort.
    const changesApiFirst = this.#context.sampling.reasoningEffort !== undefined;
    return (
      (changesApiFirst ? this.#changeApi(refused) : undefined) ??
      this.#addQuirk(refused) ??
      this.#changeApi(refused)
    );
  }

  #write({ api, quirks }: Approach): Adjuster["current"] {
    const sent =
      this.#writer?.write(this.#request, this.#context, quirks) ??
      writeAdjusted(APIS[api], this.#request, this.#context, quirks);
    return { api, quirks, sent };
  }

  #addQuirk({ apiError, outcome }: Attempt): Notice | undefined {
    const { searchText: error = "", explanation = "" } = apiError ?? {};
    const code = outcome.failure?.code ?? "";
    if (!OBJECTIONS.has(code) || (code === "server-error" && SAYS_NOTHING.test(error))) return undefined;
    const { api, quirks, sent } = this.current;
    for (const quirk of quirksFor(APIS[api], error, sent)) {
      const next = this.#write({ api, quirks: withQuirk(APIS[api], quirks, quirk) });
      if (this.#refusedBodies.has(next.sent.text)) continue;
      // A passing fault would otherwise be blamed on whatever we changed, and remembered.
      if (SAYS_NOTHING.test(error) && !this.#hasRepeated) {
        this.#hasRepeated = true;
        return {
          code: "retry",
          message: say`The endpoint refused the request without saying why, so it is sent once more.`,
        };
      }
      this.current = next;
      return adjusted(describeQuirk(APIS[api], quirk), explanation);
    }
    return undefined;
  }

  #changeApi(refused: Attempt): Notice | undefined {
    const api = this.#demanded;
    if (!api || this.#writer) return undefined;
    this.#demanded = undefined;
    this.#beforeApiChange = { approach: this.current, refused };
    this.current = this.#write({ api, quirks: [] });
    return adjusted(describeApiChange(api), refused.apiError?.explanation ?? "");
  }

  /** A relay may pass on the demand for an API that it does not have itself. */
  #goBack({ approach, refused }: { approach: Adjuster["current"]; refused: Attempt }): Notice | undefined {
    this.#beforeApiChange = undefined;
    this.current = approach;
    this.firstRefusal = refused.outcome;
    return this.#addQuirk(refused);
  }
}

function adjusted(change: string, explanation: string): Notice {
  const message = say`Retrying with a changed request. ${change} The endpoint said: ${explanation}`;
  return { code: "request-adjusted", message };
}
