import { tool } from "./play.ts";
import { type Cases, call, native, xml, words, offering, counted, longChat, switchedOff } from "./scenes.ts";

/** For the rules about what the model was given. */
export const SETUP_CASES = {
  withheldTool: {
    fires: {
      "one that the model called": [
        native(call({}, "write_file"), switchedOff),
        "was switched off",
        "write_file",
        "Switch it on and retry",
      ],
      "one that the user named in Plan mode": [
        native("I cannot.", {
          ask: "Use write_file.",
          mode: "plan",
          withheld: [{ name: "write_file", reason: "plan-mode" }],
        }),
        "Plan mode hid",
        "write_file",
        "Retry in Act mode",
      ],
    },
    quiet: {
      "one that nobody asked for": native("Rain.", switchedOff),
      "a name that is only a word here": native("I can fetch it.", {
        withheld: [{ name: "fetch", reason: "switched-off" }],
      }),
    },
  },
  renamedTool: {
    fires: {
      "a name that providers refuse": [
        native("Rain.", offering("weather.get")),
        "weather.get was renamed",
        "weather_get",
        "Retry in XML mode",
      ],
    },
    quiet: {
      "an accepted name": native("Rain."),
      "a name that the user chose": native("Rain.", {
        offered: [tool("get_weather", { renamed: "forecast" })],
      }),
      "XML mode, which keeps the name": xml("Rain.", offering("weather.get")),
    },
  },
  cappedResult: {
    fires: {
      "a long result": [
        native(call(), { resultLimit: 10, result: () => "0123456789LOST" }),
        "first 10 of 14",
        "LOST",
        "Retry with the whole result",
      ],
    },
    quiet: { "a result at the limit": native(call(), { resultLimit: 10, result: () => "0123456789" }) },
  },
  compactedHistory: {
    fires: {
      "a history near the limit": [
        native("Rain.", { before: longChat, contextLimit: 2000 }),
        "no longer sees",
        "wind and rain",
        "Review the settings",
      ],
    },
    quiet: { "a history that fits": native("Rain.", { before: longChat, contextLimit: 100_000 }) },
  },
  truncatedPrompt: {
    fires: {
      "a count that stops at a context size": [
        native(counted(2048), { ask: words(9000) }),
        "it counted 2048",
        "2048",
        "Retry within 2048 tokens",
      ],
    },
    quiet: {
      "another tokenizer's count": native(counted(7000), { ask: words(9000) }),
      "a small prompt": native(counted(10)),
    },
  },
  droppedTools: {
    fires: {
      "a templated prompt without them": [
        native("Rain.", { templated: "<|user|>Use get_weather" }),
        "template drops",
        "<|user|>",
        "Retry in XML mode",
      ],
      "llama-server's count without them": [
        native(counted(12, { prefillTokensPerSecond: 90 })),
        "probably drops",
        "12",
        "Retry in XML mode",
      ],
    },
    quiet: {
      "a templated prompt with them": native("Rain.", {
        templated: "get_weather: Tells the forecast for a city.",
      }),
      "XML mode": xml("Rain.", { templated: "<|user|>" }),
    },
  },
  faultyDefinitions: {
    fires: {
      "a blank description": [
        native("Rain.", { offered: [tool("get_weather", { description: " " })] }),
        "1 problem",
        " ",
        "Review the tools",
      ],
    },
    quiet: {
      "a described tool": native("Rain."),
      "look-alike names, once the user has changed one": native("Rain.", {
        offered: [
          tool("get_weather", { description: "Tells how warm it is now." }),
          tool("fetch_weather", { description: "Predicts rain for next week.", renamed: "forecast" }),
        ],
      }),
      "a mention of a tool that is switched off": native("Rain.", {
        ...switchedOff,
        offered: [tool("get_weather", { description: "Tells the forecast. To keep it, call write_file." })],
      }),
    },
  },
  crowdingTools: {
    fires: {
      "very many tools": [
        native("Rain.", offering(...Array.from({ length: 100 }, (_, index) => `tool_${index}_x`))),
        "100 tools take",
        "tool_",
        "Review the tools",
      ],
    },
    quiet: {
      "a small tool in a tiny prompt": native("Rain."),
    },
  },
} satisfies Record<string, Cases>;
