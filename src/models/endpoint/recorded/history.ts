import { objectsIn } from "../../../agent/fields.ts";
import { type JsonObject, mapStrings } from "../../../agent/json.ts";
import type { ModelRequest } from "../../../agent/model-request.ts";
import type { Api } from "../../../apis/api.ts";
import { systemTextOf } from "../../../apis/request-body.ts";
import { isSystem } from "../../../apis/sent-prompt.ts";

/** The recorded turn and the wanted one, and the body that we would write for the wanted one. */
export interface Versions {
  base: ModelRequest;
  request: ModelRequest;
  after: JsonObject;
  /** The recorded history is gone, and with it any prompt and tools that were kept there or stored with it. */
  isRewritten: boolean;
}

const instructs = ({ role }: JsonObject) => role === "system" || role === "developer";

/** A body's list, parted into its head, which holds the system prompt or declares tools, and the conversation. */
function entriesOf({ layout }: Api, body: JsonObject): { head: JsonObject[]; rest: JsonObject[] } {
  const list = body[layout.history];
  const entries = typeof list === "string" ? [{ role: "user", content: list }] : objectsIn(list);
  const start = entries.findIndex((entry) => !instructs(entry) && !entry.tools);
  return start < 0
    ? { head: entries, rest: [] }
    : { head: entries.slice(0, start), rest: entries.slice(start) };
}

/** Keeps the recorded entries as far as the history is unchanged, and writes the rest. */
export function withHistory(
  api: Api,
  body: JsonObject,
  before: JsonObject,
  after: JsonObject,
  hasLooseEntries = false,
): { body: JsonObject; isRewritten: boolean } {
  const { history, storedHistory = [], inKind = (entries) => entries } = api.layout;
  const [old, wanted] = [entriesOf(api, before).rest, entriesOf(api, after).rest];
  const differsAt = old.findIndex((entry, at) => JSON.stringify(entry) !== JSON.stringify(wanted[at]));
  if (differsAt < 0 && old.length === wanted.length) return { body, isRewritten: false };

  const { head, rest } = entriesOf(api, body);
  const shared =
    differsAt < 0 ? { ours: old.length, theirs: rest.length } : lastSharedReply(api, old, rest, differsAt);
  const changed = wanted.slice(shared.ours);
  const originals = hasLooseEntries ? originalsOf(api, old, rest) : undefined;
  const written = inKind(changed, body).map(
    (entry, at) => originals?.get(JSON.stringify(changed[at])) ?? entry,
  );
  const entries = [...head, ...rest.slice(0, shared.theirs), ...written];
  const isRewritten = shared.theirs === 0;
  // With the whole history in the request, the provider's stored copy would come on top of it.
  const unlinked = isRewritten && Object.fromEntries(storedHistory.map((name) => [name, undefined]));
  return { body: { ...body, ...unlinked, [history]: entries }, isRewritten };
}

/**
 * Where the last reply up to `end` begins, in our spelling of a history and in theirs. Entries do not match one
 * for one, but replies do. If even those do not, nothing can be shared.
 */
function lastSharedReply(api: Api, ours: JsonObject[], theirs: JsonObject[], end: number) {
  const [ourStarts, theirStarts] = [replyStarts(api, ours), replyStarts(api, theirs)];
  const at = ourStarts.length === theirStarts.length ? ourStarts.findLastIndex((start) => start <= end) : -1;
  return { ours: ourStarts[at] ?? 0, theirs: theirStarts[at] ?? 0 };
}

/** Their entry for the JSON of each of ours, wherever the entries from one reply to the next match one for one. */
function originalsOf(api: Api, ours: JsonObject[], theirs: JsonObject[]): Map<string, JsonObject> {
  const [ourTurns = [], theirTurns = []] = [ours, theirs].map((entries) =>
    [0, ...replyStarts(api, entries)].map((start, at, starts) => entries.slice(start, starts[at + 1])),
  );
  if (ourTurns.length !== theirTurns.length) return new Map();
  return new Map(
    ourTurns.flatMap((turn, at) =>
      turn.length === theirTurns[at]!.length
        ? turn.map((entry, place) => [JSON.stringify(entry), theirTurns[at]![place]!] as const)
        : [],
    ),
  );
}

function replyStarts(api: Api, entries: JsonObject[]): number[] {
  const isReply = entries.map(
    (entry) => api.readRequest({ [api.layout.history]: [entry] }).messages[0]?.role === "assistant",
  );
  return isReply.flatMap((is, at) => (is && !isReply[at - 1] ? at : []));
}

/** A change within one of the prompt's blocks leaves the other blocks, and all cache marks, where they are. */
export function withSystemPrompt(
  api: Api,
  body: JsonObject,
  { base, request, after, isRewritten }: Versions,
): JsonObject {
  const [old = "", wanted = ""] = [systemTextOf(base.messages), systemTextOf(request.messages)];
  const { history, system = "" } = api.layout;
  const { head, rest } = entriesOf(api, body);
  const sent = api.readRequest({ ...body, [history]: head });
  const blocks = sent.messages.filter(isSystem).flatMap((message) => message.blocks);
  const isLost = isRewritten && blocks.length === 0;
  if (old === wanted && !isLost) return body;

  for (const { text } of blocks) {
    const edited = editWithin(text, old, wanted);
    if (!edited) continue;
    const edit = (value: unknown) =>
      mapStrings(
        value,
        (it) => (it === text ? edited : it),
        (key) => key,
      );
    return {
      ...body,
      ...(system && { [system]: edit(body[system]) }),
      ...(head.length > 0 && { [history]: [...head.map(edit), ...rest] }),
    };
  }
  const declarations = head.filter((entry) => entry.tools);
  return {
    ...body,
    ...(system && { [system]: after[system] }),
    [history]: [...entriesOf(api, after).head, ...declarations, ...rest],
  };
}

/** What `block` has become, if `old` and `wanted` differ only inside it. */
function editWithin(block: string, old: string, wanted: string): string | undefined {
  const start = old.indexOf(block);
  if (!block || start < 0) return undefined;
  const [lead, trail] = [old.slice(0, start), old.slice(start + block.length)];
  const fits = wanted.startsWith(lead) && wanted.endsWith(trail);
  return fits ? wanted.slice(lead.length, wanted.length - trail.length) : undefined;
}
