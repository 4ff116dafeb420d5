import { expect, test } from "vitest";
import { matching, offersOf } from "../../../src/ui/mcp/offers.ts";

const offers = offersOf({
  id: "1",
  name: "library",
  url: "http://127.0.0.1/mcp",
  enabled: true,
  isSignedIn: false,
  catalog: {
    protocolVersion: "2026-07-28",
    transport: "streamable-http",
    tools: [],
    flaws: [],
    prompts: [{ name: "recommend", arguments: [{ name: "genre", required: true }, { name: "mood" }] }],
    templates: [
      { name: "shelf", uriTemplate: "shelves://{number}{?sort,page}", variables: ["number", "sort", "page"] },
    ],
    resources: [{ name: "hours", title: "Opening hours", uri: "library://hours" }],
  },
});

test("only what a prompt or a template cannot do without is required", () => {
  expect(offers.map(({ schema }) => schema?.required)).toEqual([["genre"], ["number"], undefined]);
});

test("a filter's words match in any order and case", () => {
  expect(matching(offers, "LIBRARY:// opening").map(({ key }) => key)).toEqual(["library://hours"]);
});
