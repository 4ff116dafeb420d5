import { createHash } from "node:crypto";
import { objectOf } from "../../agent/fields.ts";
import { type JsonObject, sortedJson } from "../../agent/json.ts";
import { unlessThrown } from "../../agent/unless-thrown.ts";
import { parseWithinLimits } from "../../formats/limits.ts";
import { distance, firstDifference } from "./first-difference.ts";
import { normalise } from "./normalise.ts";
import type { Reply } from "./read-replies.ts";

export interface Asked {
  method: string;
  url: string;
  json?: JsonObject;
  digest?: string;
}

/** Finds the recorded reply to a request. */
export class ReplyBook {
  readonly #replies: Reply[];
  /** Each is worked out when it is first needed, since all of a long run's would hold up the start. */
  readonly #keys = new Map<Reply, string>();
  readonly #given = new Set<Reply>();

  constructor(replies: Reply[]) {
    this.#replies = replies;
  }

  /** A request that was recorded several times gets its replies in turn, and then the last again. */
  take(asked: Asked): Reply | undefined {
    const key = asked.digest ?? keyOf(normalise(asked.json ?? {}));
    const fits = (reply: Reply) => isSamePlace(reply, asked) && this.#keyOf(reply) === key;
    const reply =
      this.#replies.find((it) => !this.#given.has(it) && fits(it)) ?? this.#replies.findLast(fits);
    if (reply) this.#given.add(reply);
    return reply;
  }

  /** Says how a request differs from the recorded one that is most like it. */
  explainMiss(asked: Asked): string {
    const here = this.#replies.filter((reply) => isSamePlace(reply, asked));
    if (here.length === 0) {
      const places = new Set(this.#replies.map(placeOf));
      return `The first difference is the address: got ${placeOf(asked)}, and the recording has ${[...places].slice(0, 10).join(", ")}.`;
    }
    if (!asked.json)
      return "The first difference is in the body, which is not a JSON object and so is compared whole.";
    const sent = normalise(asked.json);
    // Of two that are as near, the one that is still to come is the likelier.
    const distances = here.map((reply) => distance(bodyOf(reply), sent) + (this.#given.has(reply) ? 0.5 : 0));
    const nearest = here[distances.indexOf(distances.reduce((a, b) => Math.min(a, b)))]!;
    const number = this.#replies.indexOf(nearest) + 1;
    return `The nearest is number ${number} of ${this.#replies.length}, and the first difference is at ${firstDifference(bodyOf(nearest), sent) ?? "the body as a whole"}.`;
  }

  #keyOf(reply: Reply): string {
    const key = this.#keys.get(reply) ?? reply.digest ?? keyOf(bodyOf(reply));
    this.#keys.set(reply, key);
    return key;
  }
}

/** A body that cannot be read must not stand in the way of the replies after it. */
const bodyOf = (reply: Reply) =>
  normalise(objectOf(unlessThrown(() => parseWithinLimits(reply.body() ?? ""))));

const keyOf = (body: JsonObject) => createHash("sha256").update(sortedJson(body)).digest("base64");

const pathOf = ({ url }: Pick<Asked, "url">) => (URL.canParse(url) ? new URL(url).pathname : "");

const placeOf = (request: Asked | Reply) => `${request.method} ${pathOf(request)}`;

/** A base URL may have held more or less of the path when the recording was made. */
function isSamePlace(reply: Reply, asked: Asked): boolean {
  const [ours, theirs] = [pathOf(reply), pathOf(asked)];
  return (
    reply.method === asked.method &&
    (ours.endsWith(theirs.replace(/^\/v1(?=\/)/, "")) || theirs.endsWith(ours))
  );
}
