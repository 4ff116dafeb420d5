import { type BuiltInTool, parameters } from "../built-in-tool.ts";

export const fetchUrl: BuiltInTool<{ url: string }> = {
  name: "fetch_url",
  description: "Download the text at an http(s) URL.",
  inputSchema: parameters({ url: { type: "string" } }),
  readOnly: true,
  onByDefault: false,
  // The address itself can carry the conversation's contents to whoever runs the server.
  asks: "always",
  async execute({ url }, _services, { signal }) {
    const { downloadAsResult } = await import("./download.ts");
    return downloadAsResult(url, signal);
  },
};
