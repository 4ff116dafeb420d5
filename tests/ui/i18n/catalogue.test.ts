import { expect, test } from "vitest";
import { createCatalogue, keyOf } from "../../../src/ui/i18n/catalogue.ts";

const catalogue = createCatalogue();
catalogue.add({ [keyOf("Search")]: "搜索", "{0} failed.": "{0} 失败。" });
catalogue.add({
  [keyOf("The key was refused.")]: "密钥被拒绝。",
  "The tool {0} failed.": "工具 {0} 失败。",
  "Retry {0} of {1}: {2}": "共 {1} 次，第 {0} 次重试：{2}",
  "a{0}a": "甲{0}甲",
});

test.each([
  ["an exact sentence", "The key was refused.", "密钥被拒绝。"],
  ["the most specific pattern", "The tool get_time failed.", "工具 get_time 失败。"],
  [
    "a nested sentence, with values reordered",
    "Retry 1 of 3: The key was refused.",
    "共 3 次，第 1 次重试：密钥被拒绝。",
  ],
  ["a Chinese value, without spaces around it", "The tool 查天气 failed.", "工具查天气失败。"],
  ["a mixed value, with a space at its Latin end", "The tool 天气_v2 failed.", "工具天气_v2 失败。"],
  ["a name that is also a known word", "The tool Search failed.", "工具 Search 失败。"],
  ["a value that looks like a placeholder", "The tool {0}$& failed.", "工具 {0}$& 失败。"],
  ["nothing where a pattern's ends overlap", "a", "a"],
  ["nothing of an unknown sentence", "constructor", "constructor"],
])("translates %s", (_, english, chinese) => {
  expect(catalogue.translate(english)).toBe(chinese);
});

test("a value that nests without end is given up on", () => {
  const hostile = `${"x y".repeat(1000)}${" failed.".repeat(100_000)}`;
  expect(catalogue.translate(hostile).match(/失败/g)).toHaveLength(5);
});
