import { expect, test } from "vitest";
import { checkGguf } from "../../../src/models/local/gguf/gguf-files.ts";
import { readGgufHeader, traitsOf } from "../../../src/models/local/gguf/gguf-header.ts";
import { ggufAt } from "../../../src/models/local/model-url.ts";
import { scriptedGguf } from "../../support/local/scripted-gguf.ts";
import { writeGguf } from "../../support/local/write-gguf.ts";

const FILE = "https://huggingface.co/me/repo/resolve/main/m.gguf";

test.each(["me/repo/m.gguf", ` ${FILE}?download=true `, FILE.replace("resolve", "blob")])(
  "%s names the file",
  (address) => {
    expect(ggufAt(address)).toEqual({ kind: "gguf", modelId: "m.gguf", url: FILE });
  },
);

test.each([
  ["https://hub.test/me/repo", "not-gguf"],
  ["file:///m.gguf", "bad-model-address"],
  ["https://me:secret@hub.test/m.gguf", "bad-model-address"],
  ["", "bad-model-address"],
])("the address %j is refused", (address, code) => {
  expect(() => ggufAt(address)).toThrow(expect.objectContaining({ code }));
});

test.each([true, false])(
  "the header tells the control tokens, and that the template has tools: %s",
  async (templateHasTools) => {
    const header = await readGgufHeader(new Blob([scriptedGguf({ templateHasTools })]), "m.gguf");
    expect(header.controlTokens).toContain("<|im_end|>");
    expect(header.controlTokens).not.toContain("<tool_call>");
    expect(traitsOf({ kind: "gguf", modelId: "m.gguf" }, header)).toMatchObject({
      templateHasTools,
      canThink: false,
    });
  },
);

test.each([
  ["a web page", "m.gguf", Buffer.from("<!doctype html>"), "not-gguf"],
  ["an empty file", "m.gguf", Buffer.alloc(0), "not-gguf"],
  ["a header that is cut short", "m.gguf", scriptedGguf().subarray(0, 2000), "damaged-gguf"],
  [
    "a header with absurd counts",
    "m.gguf",
    Buffer.concat([Buffer.from("GGUF"), Buffer.alloc(99, 255)]),
    "damaged-gguf",
  ],
  [
    "a file without a vocabulary",
    "m.gguf",
    writeGguf({ "general.architecture": "clip" }, []),
    "damaged-gguf",
  ],
  ["one part of a split model", "m-00001-of-00002.gguf", scriptedGguf(), "gguf-too-large"],
])("%s is refused", async (_, name, bytes, code) => {
  await expect(checkGguf(new Blob([bytes]), name)).rejects.toMatchObject({ code });
});
