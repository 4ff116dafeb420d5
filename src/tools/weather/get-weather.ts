import { type BuiltInTool, parameters } from "../built-in-tool.ts";

export const getWeather: BuiltInTool<{ city: string }> = {
  name: "get_weather",
  description: "Get the current weather in a city.",
  inputSchema: parameters({ city: { type: "string", description: "City name" } }),
  readOnly: true,
  onByDefault: true,
  asks: "no",
  async execute({ city }, _services, { signal }) {
    const { reportWeather } = await import("./open-meteo.ts");
    return reportWeather(city, signal);
  },
};
