// The model that every example talks to. The default is Ollama on this computer.
export const endpoint = {
  providerId: "openai-compatible",
  baseUrl: process.env.ENDPOINT ?? "http://127.0.0.1:11434/v1",
  modelId: process.env.MODEL ?? "qwen3",
  apiKey: process.env.API_KEY,
  protocol: /** @type {"xml" | "native"} */ (process.env.PROTOCOL ?? "native"),
};
