// A gateway knows several providers. A model holds no conversation, so agents can share it.
import { Agent, createGateway } from "wireloupe";
import { endpoint } from "./endpoint.js";

const { baseUrl, apiKey, modelId, protocol } = endpoint;
const gateway = createGateway({
  providerConfigs: [
    { providerId: "mine", baseUrl, apiKey },
    { providerId: "deepseek", apiKey: process.env.DEEPSEEK_API_KEY },
  ],
});
const model = gateway.createAgentModel({ providerId: "mine", modelId });

const writer = new Agent({ model, protocol, systemPrompt: "Write one line about the subject." });
const translator = new Agent({ model, protocol, systemPrompt: "Translate the text into Chinese." });

const { outputText: line } = await writer.run("Autumn rain");
console.log(line, (await translator.run(line)).outputText);
