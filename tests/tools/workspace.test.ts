import { describe, expect, test } from "vitest";
import { applyEdits } from "../../src/tools/workspace/apply-edits.ts";
import { listFolder, planWrite, readLines } from "../../src/tools/workspace/file-operations.ts";
import { searchLines } from "../../src/tools/workspace/search-lines.ts";
import { MAX_FILE_CHARACTERS } from "../../src/tools/workspace/workspace-rules.ts";

const files = new Map([
  ["notes/plan.md", "one\ntwo\nthree\n"],
  ["notes/old/a.txt", "Two 个"],
  ["readme.md", ""],
]);

describe("paths", () => {
  test.each(["notes/new.md", "./notes/new.md", "/notes//new.md", "notes\\new.md", " notes/x/../new.md\n"])(
    "%j is notes/new.md",
    (path) => expect(planWrite(files, path, "").path).toBe("notes/new.md"),
  );

  test.each([
    ["../out.txt", "leads out of the workspace"],
    [".", "names no file"],
    ["notes", "a file and a folder"],
    ["readme.md/inner", "a file and a folder"],
    ["a\0b", "control character"],
    ["a".repeat(241), "too long"],
  ])("refuses path %#", (path, message) => expect(() => planWrite(files, path, "")).toThrow(message));

  test("refuses a file that is too large, and one too many", () => {
    expect(() => planWrite(files, "big", "a".repeat(MAX_FILE_CHARACTERS + 1))).toThrow("is longer than");
    const full = new Map(Array.from({ length: 500 }, (_, index) => [`f${index}`, ""]));
    expect(() => planWrite(full, "more", "")).toThrow("already holds 500 files");
    expect(planWrite(full, "f1", "new").text).toBe("new");
  });
});

describe("reading", () => {
  test("gives a whole file or some lines", () => {
    expect(readLines(files, "notes/plan.md")).toBe("one\ntwo\nthree\n");
    expect(readLines(files, "notes/plan.md", 2, 2)).toBe("two\n");
    expect(readLines(files, "readme.md")).toBe("");
    expect(() => readLines(files, "notes/plan.md", 4)).toThrow("the file has 3 lines");
  });

  test("a missing file is answered with those that exist", () => {
    expect(() => readLines(files, "plan.md")).toThrow("The workspace has: notes/old/a.txt, notes/plan.md");
  });

  test("lists a folder, with or without what is inside its folders", () => {
    expect(listFolder(files, ".", false)).toBe("notes/\nreadme.md");
    expect(listFolder(files, "notes", true)).toBe("notes/old/a.txt\nnotes/plan.md");
    expect(listFolder(new Map(), "", true)).toBe("The workspace is empty.");
  });
});

describe("searching", () => {
  test.each([
    ["^t", undefined, "notes/plan.md:2: two\nnotes/plan.md:3: three"],
    ["(?i)two", "*.{txt,csv}", "notes/old/a.txt:1: Two 个"],
    ["\\p{Script=Han}", "notes/**/*.txt", "notes/old/a.txt:1: Two 个"],
    ["four", undefined, "No matches."],
  ])("%s in %s", (regex, filePattern, found) => {
    expect(searchLines({ files: [...files], regex, filePattern })).toBe(found);
  });

  test("caps the matches and the length of each", () => {
    const found = searchLines({ files: [["a", `${"-".repeat(999)}x\n`.repeat(300)]], regex: "x" }).split(
      "\n",
    );
    expect(found).toHaveLength(201);
    expect(found[0]).toMatch(/^a:1: …-{60}x$/);
  });
});

describe("edits", () => {
  const block = (search: string, replace: string) =>
    `<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n`;

  test.each([
    ["several blocks", "a\nb\nc\n", block("c\n", "C\n") + block("a\n", "A\n"), "A\nb\nC\n"],
    ["part of a line", "x = 1;\n", block("1\n", "$&2\n"), "x = $&2;\n"],
    ["a deletion", "a\nb\nc\n", block("b\n", ""), "a\nc\n"],
    ["other indentation", "if:\n    a\n    b\n", block("a\nb\n", "  c\n"), "if:\n  c\n"],
    ["CRLF", "a\r\nb\r\nc\r\n", block("a\nb\n", "x\ny\n"), "x\r\ny\r\nc\r\n"],
    ["dashed markers", "a\n", "------- SEARCH\na\n=======\nb\n+++++++ REPLACE", "b\n"],
    ["an underlined heading", "Title\n=====\n", block("Title\n=====\n", "# Title\n"), "# Title\n"],
    ["an empty file", "", block("", "new\n"), "new"],
  ])("applies %s", (_, text, diff, expected) => expect(applyEdits(text, diff)).toBe(expected));

  test.each([
    [block("a\n", "A\n") + block("z\n", ""), "SEARCH block 2 matches nothing"],
    [block("b\n", "B\n"), "more than one place"],
    [block("", "x\n"), "is empty"],
    ["<<<<<<< SEARCH\na\n=======\nA", "no REPLACE line"],
    ["-a\n+A", "holds no block"],
  ])("refuses %j", (diff, message) => expect(() => applyEdits("a\nb\nb\n", diff)).toThrow(message));
});

test("a block does not match inside a word or a number", () => {
  const diff = "<<<<<<< SEARCH\ncount = 1\n=======\ncount = 2\n>>>>>>> REPLACE";
  for (const text of ["max_count = 10", "count = 1.5"])
    expect(() => applyEdits(text, diff)).toThrow("matches nothing");
  expect(applyEdits("max_count = 10\ncount = 1", diff)).toBe("max_count = 10\ncount = 2");
});

test.each([
  ["Heading\n=======\nold", "Heading\n=======\nnew"],
  ["<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic", "ours"],
  ["Heading", "Heading\n======="],
])("a block may hold a line like its divider: %j", (search, replace) => {
  const diff = `<<<<<<< SEARCH\n${search}\n=======\n${replace}\n>>>>>>> REPLACE`;
  expect(applyEdits(`top\n${search}\nend`, diff)).toBe(`top\n${replace}\nend`);
});
