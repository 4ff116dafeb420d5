import { xmlCall } from "../support/scripted-model.ts";
import { tool } from "./play.ts";
import {
  type Cases,
  OSLO,
  XML_CALL,
  JSON_CALL,
  HERMES_CALL,
  call,
  native,
  xml,
  switchedOff,
} from "./scenes.ts";

/** For the rules about what the model wrote. */
export const REPLY_CASES = {
  writtenCall: {
    fires: {
      "a call as text in function-calling mode": [
        native(`Sure.\n${HERMES_CALL}`),
        "written as text",
        HERMES_CALL,
        "Retry in XML mode",
      ],
      "our XML in function-calling mode": [
        native(XML_CALL),
        "written as text",
        XML_CALL,
        "Retry in XML mode",
      ],
      "a call in the reasoning field": [
        native({ reasoning: `So: ${HERMES_CALL}` }),
        "inside the reasoning",
        HERMES_CALL,
        "Run the turn again",
      ],
      "a call in thinking tags": [
        xml(`<thinking>\n${XML_CALL}\n</thinking>`),
        "inside the reasoning",
        XML_CALL,
        "Edit the reply",
      ],
      "a call in a code fence": [
        xml(`I will call:\n\`\`\`xml\n${XML_CALL}\n\`\`\``),
        "code fence",
        XML_CALL,
        "Retry with function calling",
      ],
      "bare JSON in XML mode": [xml(JSON_CALL), "another dialect", JSON_CALL, "Retry with function calling"],
    },
    quiet: {
      "a call rehearsed and then made": xml(`<thinking>\n${XML_CALL}\n</thinking>\n${XML_CALL}`),
      "a call quoted in inline code": xml("You could write `<get_weather><city>Oslo</city></get_weather>`."),
      "a call that is told of afterwards": { replies: [call(), `I sent ${JSON_CALL} and it rains.`] },
      "JSON that names no tool": native('{"name": "Oslo", "arguments": {}}'),
    },
  },
  garbledCall: {
    fires: {
      "a lost bracket": [
        xml("<get_weather>city>"),
        "get_weather is garbled",
        "<get_weather>city>",
        "Retry with function calling",
      ],
      "an unclosed value after prose": [
        xml("Let me see.\n<get_weather>Oslo"),
        "passed as its answer",
        "<get_weather>Oslo",
        "Edit the reply",
      ],
    },
    quiet: {
      "a call": xml(XML_CALL),
      "a call in a fence": xml(`I will call:\n\`\`\`xml\n${XML_CALL}\n\`\`\``),
      "a tag in a fence": xml("It starts so:\n```xml\n<get_weather>\n```"),
      "a tag in a sentence": xml("I have <get_weather> for that."),
      "another tag": xml("<b>Rain.</b>"),
    },
  },
  unknownTool: {
    fires: {
      "a near name": [
        native(call(OSLO, "get_wether")),
        "nearest name on offer is get_weather",
        "get_wether",
        "Reword get_weather",
      ],
      "a near name in XML": [
        xml(xmlCall("get_wether", OSLO)),
        "nearest name on offer is get_weather",
        "get_wether",
        "Edit the reply",
      ],
      "a name like no other": [native(call({}, "launch")), "No tool on offer", "launch", "Review the tools"],
    },
    quiet: {
      "a tool on offer": native(call()),
      "a tool that was switched off": native(call({}, "write_file"), switchedOff),
    },
  },
  unknownParameter: {
    fires: {
      "one that the schema lets through": [
        native(call({ ...OSLO, day: 2 })),
        "nearest name in its schema is days",
        '"day"',
        "Edit the reply",
      ],
      "one in place of a required one": [
        xml(xmlCall("get_weather", { citty: "Oslo" })),
        "schema is city",
        "<citty>",
        "Reword get_weather",
      ],
    },
    quiet: {
      "known parameters": native(call({ ...OSLO, days: 2 })),
      "a schema that invites any": native(call({ ...OSLO, day: 2 }), {
        offered: [
          tool("get_weather", { inputSchema: { ...tool("").inputSchema, additionalProperties: true } }),
        ],
      }),
    },
  },
  badArguments: {
    fires: {
      "a missing argument": [native(call({})), "lacks the argument city", "{}", "Reword get_weather"],
      "a mistyped argument": [
        native(call({ ...OSLO, days: "many" })),
        "wrong type for days",
        '"days"',
        "Edit the reply",
      ],
      "a value outside an enum": [
        native(call({ ...OSLO, unit: "K" })),
        "unit does not allow",
        '"unit"',
        "Edit the reply",
      ],
      "broken JSON in strict mode": [
        native(call('{"city": "Oslo",}'), { strict: true }),
        "could not be read",
        '"Oslo",}',
        "Retry without strict mode",
      ],
      "a reply that ends at the tool's tag": [
        xml("<get_weather>"),
        "in the middle of the call",
        "<get_weather>",
        "Retry with function calling",
      ],
      "a dialect in strict mode": [
        xml(HERMES_CALL, { strict: true }),
        "another dialect",
        "<tool_call>",
        "Retry without strict mode",
      ],
    },
    quiet: {
      "good arguments": native(call({ ...OSLO, unit: "C" })),
      "arguments cut by the token limit": native({ ...call('{"city": "Os'), finishReason: "max-tokens" }),
    },
  },
  repairedCall: {
    fires: {
      "mended JSON": [
        native(call('{"city": "Oslo",}')),
        "had to be repaired",
        '"Oslo",}',
        "Retry in strict mode",
      ],
      "a quoted number": [native(call({ ...OSLO, days: "2" })), "converted", '"2"', "Retry in strict mode"],
      "another dialect": [xml(HERMES_CALL), "another dialect", "<tool_call>", "Retry with function calling"],
    },
    quiet: {
      "a number in XML, where every value is text": xml(xmlCall("get_weather", { ...OSLO, days: 2 })),
    },
  },
  cutOff: {
    fires: {
      "an answer": [
        native({ text: "It will ra", finishReason: "max-tokens" }, { sampling: { maxTokens: 500 } }),
        "allowed 500 tokens",
        "will ra",
        "Retry with a limit of 2000",
      ],
      reasoning: [
        native({ reasoning: "Let me thi", finishReason: "max-tokens" }),
        "spent on reasoning",
        "me thi",
        "Review the settings",
      ],
    },
    quiet: { "an answer within the limit": native("Rain.", { sampling: { maxTokens: 500 } }) },
  },
  inventedResult: {
    fires: {
      "after a call": [
        xml(`${XML_CALL}\n[get_weather] Result:\nSunny`),
        "was dropped",
        "Result:",
        "Retry with function calling",
      ],
      "with no call at all": [
        native("Action: look it up\nObservation: sunny"),
        "made up",
        "Observation: sunny",
        "Run the turn again",
      ],
    },
    quiet: {
      "closing words after a call": xml(`${XML_CALL}\nI will wait for the result now and tell you soon:`),
      "a real result quoted": { replies: [call(), "Observation: Rain"] },
      "an example in a code block": native("ReAct looks like:\n```\nObservation: sunny\n```"),
    },
  },
  repeatedCall: {
    fires: {
      "twice in a row, in any key order": [
        { replies: [call({ city: "Oslo", days: 1 }), call({ days: 1, city: "Oslo" })] },
        "made 2 times",
        "Oslo",
        "Edit the result",
      ],
    },
    quiet: {
      "other arguments": { replies: [call(), call({ city: "Bern" })] },
      "a later look that finds something new": {
        replies: [call(), call({ city: "Bern" }), call()],
        result: () => crypto.randomUUID(),
      },
    },
  },
} satisfies Record<string, Cases>;
