onmessage = async ({ data: [mock, content] }) => {
  const response = await fetch(`${mock}/v1/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ messages: [{ role: "user", content }] }),
  });
  let rest = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (rest + chunk).split("\n\n");
    rest = events.pop();
    const text = events
      .map((event) =>
        event === "data: [DONE]" ? "" : (JSON.parse(event.slice(6)).choices[0].delta.content ?? ""),
      )
      .join("");
    if (text) postMessage(text);
  }
};
