import { type BuiltInTool, parameters } from "../built-in-tool.ts";

export const getCurrentTime: BuiltInTool<{ city: string }> = {
  name: "get_current_time",
  description: "Get the current time in a city.",
  inputSchema: parameters({ city: { type: "string", description: "City name or IANA time zone" } }),
  readOnly: true,
  onByDefault: true,
  asks: "no",
  async execute({ city }) {
    const { tellTime } = await import("./tell-time.ts");
    return tellTime(city, new Date());
  },
};
