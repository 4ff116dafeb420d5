import type { JsonObject } from "../agent/json.ts";
import type { ModelRequest } from "../agent/model-request.ts";

/** A change that one model of one endpoint turned out to need. Plain data, so that it can be kept. */
export interface Quirk extends QuirkDetails {
  /** The name of a `Change`. */
  change: string;
}

/** What a change applies to, where that depends on the refusal. */
export interface QuirkDetails {
  field?: string;
  value?: string;
  /** Tools, or replies' reasoning. */
  ids?: string[];
}

/** A way to change a request that was refused. It works on the request before it is written, or on its body. */
export interface Change<Body extends JsonObject = JsonObject> {
  /** Every pattern has to be in the endpoint's error. */
  when: RegExp[];
  /** The forms of the change to try, the likeliest first. Without it there is one. */
  details?(
    error: string,
    sent: { request: ModelRequest; body: JsonObject; optionalFields: string[] },
  ): QuirkDetails[];
  onRequest?(request: ModelRequest, details: QuirkDetails): ModelRequest;
  onBody?(body: Body, details: QuirkDetails): Body;
  /** Changes that cannot hold together with it: learning it forgets them. */
  replaces?: string[];
  /** The refusal was about this request and not about the model, so the change is not remembered. */
  once?: boolean;
  description: string | ((details: QuirkDetails) => string);
}

/** How endpoints say that they do not take something. */
export const REFUSED =
  /unsupported|not (\w+ )?(support|permit|allow)|unknown|unrecogni[sz]ed|unexpected|extra (input|field)|extra_forbidden|instead/i;

/** An error about a tool's schema. One about the schema of the answer is not. */
export const ABOUT_SCHEMAS =
  /^(?!.*(response_format|text\.format|output_config)).*(schema|function_?declarations|tools(\[|\.)\d+\W+(\w+\.)?parameters|look-?(around|ahead|behind)|pattern must|generate parser|(parse|compile|build) grammar)/i;

/** An error that gives no cause, as Gemini's often does behind a relay. */
export const SAYS_NOTHING =
  /^('[^']*' )*(400:? )?(bad request|invalid request|provider returned error|(request contains an )?invalid.argument)?[.:]?( ?bad request)?$/i;

/** An error about images as such, and not about one image that could not be read. */
export const TAKES_NO_IMAGES =
  /^(?!.*(format|valid image|unsupported image|process))(?=.*(image|vision|multi.?modal)).*(support|not a multi|unknown variant)/i;
