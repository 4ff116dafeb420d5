/**
 * A model in this process. A reply is its text, or `{ text, reasoning, calls, usage, failure,
 * finishReason }`, or a function of the request and the stream's options that gives one. A call is
 * `[name, input]`; a string as input is sent as it is.
 */
export function scriptedModel(replies, { contextLimit } = {}) {
  const requests = [];
  return {
    requests,
    identity: { id: "scripted", source: "test" },
    facts: () => ({ contextLimit }),
    async stream(request, options) {
      const index = requests.push(structuredClone(request)) - 1;
      const scripted = typeof replies === "function" ? replies : replies[index];
      if (scripted === undefined) throw new Error("The script has no reply left.");
      const reply = typeof scripted === "function" ? await scripted(request, options) : scripted;
      const { text, reasoning, usage, failure, ...rest } =
        typeof reply === "string" ? { text: reply } : reply;

      if (reasoning) options.onDelta({ type: "reasoning", text: reasoning });
      if (text) options.onDelta({ type: "text", text });
      const calls = (rest.calls ?? []).map(([name, input = {}], at) => {
        const argumentsText = typeof input === "string" ? input : JSON.stringify(input);
        options.onDelta({ type: "tool-call", index: at, name, argumentsText });
        return { id: `call${index}x${at}`, name, argumentsText };
      });
      const finishReason = failure
        ? "error"
        : (rest.finishReason ?? (calls.length > 0 ? "tool-calls" : "stop"));
      return { finishReason, calls, usage, failure };
    },
  };
}

/** A call as a model writes it in XML mode. */
export function xmlCall(name, input = {}) {
  const parameters = Object.entries(input).map(
    ([key, value]) => `<${key}>${typeof value === "string" ? value : JSON.stringify(value)}</${key}>\n`,
  );
  return `<${name}>\n${parameters.join("")}</${name}>`;
}

/** A scripted model's reply that makes one call under a protocol. */
export function callIn(protocol, name, input = {}) {
  return protocol === "xml" ? xmlCall(name, input) : { calls: [[name, input]] };
}

export const never = () => new Promise(() => {});
