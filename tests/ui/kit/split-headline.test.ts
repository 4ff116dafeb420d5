import { expect, test } from "vitest";
import { splitHeadline } from "../../../src/ui/kit/split-headline.ts";

const QUOTED = "There is no such tool. ".repeat(10);

test.each([
  ["Could not connect: the server is down.", ""],
  ["The run ended after 3 mistakes in a row.", ` The last one: ${QUOTED}`],
  ["http://127.0.0.1:8080 refused it:", ` ${QUOTED}`],
  ["端点出错：", QUOTED],
])("the headline is %s", (headline, rest) => {
  expect(splitHeadline(headline + rest)).toEqual({ headline, rest });
});
