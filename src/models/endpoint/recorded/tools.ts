import { objectsIn } from "../../../agent/fields.ts";
import { isJsonObject, type JsonObject, sortedJson } from "../../../agent/json.ts";
import type { RequestTool } from "../../../agent/model-request.ts";
import type { Api } from "../../../apis/api.ts";
import type { Versions } from "./history.ts";

/** Providers refuse these without any tool. */
const NEED_TOOLS = { tool_choice: undefined, parallel_tool_calls: undefined };

const byName = (tools: RequestTool[]) => new Map(tools.map((tool) => [tool.name, tool]));

/** Each recorded entry stays as it is and where it is, unless its own tool was removed or changed. New tools come last. */
export function withTools(
  api: Api,
  body: JsonObject,
  { base, request, after, isRewritten }: Versions,
): JsonObject {
  const [old, wanted] = [byName(base.tools), byName(request.tools)];
  const declared = new Set<unknown>();

  /** Tools are also declared in namespaces, and by entries of the history. */
  function revise(owner: JsonObject, field = "tools"): JsonObject {
    const entries = objectsIn(owner[field]);
    const revised = entries.flatMap((entry) => {
      if (!entry.tools) return reviseEntry(entry) ?? [];
      const group = revise(entry);
      return group === entry || objectsIn(group.tools).length > 0 ? group : [];
    });
    return isSameList(entries, revised) ? owner : { ...owner, [field]: revised };
  }

  function reviseEntry(entry: JsonObject): JsonObject | undefined {
    const tool = isJsonObject(entry.function) ? entry.function : entry;
    const name = String(tool.name ?? tool.type);
    declared.add(name);
    const [was, now] = [old.get(name), wanted.get(name)];
    if (!was) return entry;
    if (!now) return undefined;
    const change = {
      ...(now.description !== was.description && { description: now.description }),
      ...(sortedJson(now.parameters) !== sortedJson(was.parameters) && {
        ["input_schema" in tool ? "input_schema" : "parameters"]: now.parameters,
      }),
    };
    if (Object.keys(change).length === 0) return entry;
    return tool === entry ? { ...entry, ...change } : { ...entry, function: { ...tool, ...change } };
  }

  const { history } = api.layout;
  const entries = objectsIn(body[history]);
  const revisedEntries = entries.map((entry) => revise(entry));
  let revised = revise(revise(body), "functions");
  if (!isSameList(entries, revisedEntries)) revised = { ...revised, [history]: revisedEntries };

  const added = objectsIn(after.tools).filter((_, at) => {
    const name = request.tools[at]?.name ?? "";
    return !declared.has(name) && (isRewritten || !old.has(name));
  });
  if (added.length > 0) return { ...revised, tools: [...objectsIn(revised.tools), ...added] };
  const isEmptied = old.size > 0 && wanted.size === 0 && objectsIn(revised.tools).length === 0;
  return isEmptied ? { ...revised, ...NEED_TOOLS, tools: undefined, functions: undefined } : revised;
}

function isSameList(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((item, at) => item === b[at]);
}
