import type { JsonSchema } from "../../agent/json.ts";
import type { Attachable } from "../../mcp/attachables.ts";
import type { ServerView } from "../../worker/mcp/view.ts";

/** A resource, template or prompt, as one row of a list. */
export interface Offer extends Pick<Attachable, "kind" | "key"> {
  /** Unique among all servers. */
  id: string;
  serverId: string;
  serverName: string;
  title: string;
  description?: string;
  /** What has to be filled in first. */
  schema?: JsonSchema;
}

export function offersOf({ id: serverId, name: serverName, catalog }: ServerView): Offer[] {
  if (!catalog) return [];
  const offer = (
    kind: Offer["kind"],
    key: string,
    { name, title = name, description }: { name: string; title?: string; description?: string },
    blanks: { name: string; description?: string; required?: boolean }[] = [],
  ): Offer => ({
    id: `${serverId} ${kind} ${key}`,
    serverId,
    serverName,
    kind,
    key,
    title,
    description,
    ...(blanks.length > 0 && {
      schema: {
        type: "object",
        properties: Object.fromEntries(
          blanks.map((blank) => [blank.name, { type: "string", description: blank.description }]),
        ),
        required: blanks.filter(({ required }) => required).map((blank) => blank.name),
      },
    }),
  });
  return [
    ...catalog.prompts.map((prompt) => offer("prompt", prompt.name, prompt, prompt.arguments)),
    ...catalog.templates.map((template) => {
      const { uriTemplate, variables } = template;
      // RFC 6570 drops a query's variable when it has no value. A path cannot do without one.
      const inQuery = new Set(
        uriTemplate.match(/\{[?&][^{}]*/g)?.flatMap((names) => names.slice(2).split(",")),
      );
      return offer(
        "template",
        uriTemplate,
        template,
        variables.map((name) => ({ name, required: !inQuery.has(name) })),
      );
    }),
    ...catalog.resources.map((resource) => offer("resource", resource.uri, resource)),
  ];
}

export function matching(offers: Offer[], query: string): Offer[] {
  const words = query.toLowerCase().split(/\s+/);
  return offers.filter(({ title, key, description = "", serverName }) => {
    const text = `${title} ${key} ${description} ${serverName}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
