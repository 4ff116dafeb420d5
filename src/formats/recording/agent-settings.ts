import { say } from "../../agent/say.ts";

/** What the recorder tells its page about itself. */
export interface RecorderStatus {
  proxy: string;
  /** Without credentials. */
  upstream: string;
  file: string;
  /** The bytes that the file has so far. */
  size: number;
  /** Why the file cannot be written, while it cannot. */
  writeError?: string;
}

/** How to send one agent's requests through the recorder. */
export interface AgentSetting {
  agent: string;
  where: string;
  /** Absent if this agent cannot use this upstream. `where` then says why. */
  text?: string;
}

export const DEFAULT_PROXY_PORT = 4748;

export function agentSettings({
  proxy,
  upstream,
}: Pick<RecorderStatus, "proxy" | "upstream">): AgentSetting[] {
  // OpenAI's clients want the API's version in their base URL, and Anthropic's add it themselves.
  const hasVersion = /\/v\d[^/]*(?:\/|$)/.test(new URL(upstream).pathname);
  const base = hasVersion ? proxy : `${proxy}/v1`;
  const anthropic = (agent: string, where: string, text: string) =>
    hasVersion
      ? { agent, where: say`It adds /v1 itself, so start the recorder with an upstream that has no version.` }
      : { agent, where, text };
  return [
    {
      agent: "Cline",
      where: say`Choose the provider OpenAI Compatible, with this base URL:`,
      text: base,
    },
    anthropic(
      "Claude Code",
      say`Start it with:`,
      `ANTHROPIC_BASE_URL=${proxy} CLAUDE_CODE_GATEWAY_HINT_HEADERS=1 claude`,
    ),
    {
      agent: "Codex",
      where: say`Start it with:`,
      text: `codex -c model_provider=wireloupe -c 'model_providers.wireloupe={name="Wireloupe",base_url="${base}",env_key="OPENAI_API_KEY"}'`,
    },
    {
      agent: "pi",
      where: say`Give your provider this base URL in ~/.pi/agent/models.json:`,
      text: JSON.stringify({ providers: { openai: { baseUrl: base } } }),
    },
    {
      agent: "OpenAI SDK",
      where: say`Set this in the environment. The Agents SDK and Vercel's AI SDK read it too:`,
      text: `OPENAI_BASE_URL=${base}`,
    },
    anthropic("Anthropic SDK", say`Set this in the environment:`, `ANTHROPIC_BASE_URL=${proxy}`),
  ];
}
