import {
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  UriTemplate,
  type Prompt,
  type Resource,
  type ResourceTemplateType,
  type Tool,
} from "@modelcontextprotocol/client";
import { describeThrown } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import { say } from "../agent/say.ts";
import { tooManyPages } from "./limits.ts";
import type { ListFlaw } from "./mend-result.ts";
import type { Session } from "./session.ts";

/** A server's identity and its lists of tools, resources and prompts, as plain data. */
export interface Catalog {
  software?: { name: string; version: string };
  protocolVersion: string | undefined;
  transport: "streamable-http" | "sse";
  instructions?: string;
  tools: Tool[];
  resources: Resource[];
  templates: (ResourceTemplateType & { variables: string[] })[];
  prompts: Prompt[];
  flaws: ListFlaw[];
}

const FRESH = { cacheMode: "bypass", timeout: 20_000 } as const;

/** Reads every page of every list. Only a failure to list the tools is fatal. */
export async function readCatalog({
  client,
  transport,
  kind,
}: Pick<Session, "client" | "transport" | "kind">): Promise<Catalog> {
  const flaws: ListFlaw[] = [];
  const explained = (error: unknown) =>
    error instanceof SdkError && error.code === SdkErrorCode.ListPaginationExceeded
      ? tooManyPages(transport.server)
      : error;
  const optional = (name: string) => (error: unknown) => {
    const isAbsent =
      error instanceof ProtocolError && error.code === Number(ProtocolErrorCode.MethodNotFound);
    if (!isAbsent) flaws.push({ name, problem: describeThrown(explained(error)) });
    return undefined;
  };
  const { tools } = await client.listTools(undefined, FRESH).catch((error: unknown) => {
    throw explained(error);
  });
  const [resources, templates, prompts] = await Promise.all([
    client.listResources(undefined, FRESH).catch(optional("resources/list")),
    client.listResourceTemplates(undefined, FRESH).catch(optional("resources/templates/list")),
    client.listPrompts(undefined, FRESH).catch(optional("prompts/list")),
  ]);

  const names = new Set<string>();
  const usable = tools.filter((tool) => {
    const problem = names.has(tool.name) ? say`An earlier tool has the same name.` : whyWithheld(tool);
    if (problem) flaws.push({ name: tool.name, problem });
    names.add(tool.name);
    return !problem;
  });
  const software = client.getServerVersion();
  return {
    software: software && { name: software.name, version: software.version },
    protocolVersion: client.getNegotiatedProtocolVersion(),
    transport: kind === "sse" ? "sse" : "streamable-http",
    instructions: client.getInstructions(),
    tools: usable,
    resources: resources?.resources ?? [],
    templates: (templates?.resourceTemplates ?? []).flatMap((template) => {
      try {
        return { ...template, variables: [...new Set(new UriTemplate(template.uriTemplate).variableNames)] };
      } catch (error) {
        return optional(template.name)(error) ?? [];
      }
    }),
    prompts: prompts?.prompts ?? [],
    flaws: [...transport.flaws.splice(0), ...flaws],
  };
}

/** Why a sound tool is not offered. */
export function whyWithheld({ execution, _meta }: Partial<Tool>): string | undefined {
  if (execution?.taskSupport === "required")
    return say`It runs only as a task, which Wireloupe does not support.`;
  const { visibility } = objectOf(_meta?.ui);
  if (Array.isArray(visibility) && !visibility.includes("model"))
    return say`The server keeps it from models.`;
  return undefined;
}
