import { describe, expect, test } from "vitest";
import { type DraftStorage, DraftStore } from "../../../src/ui/kit/draft-store.ts";

/** A browser whose tabs share one storage, and hear of each other's removals. */
function openBrowser(room = Infinity) {
  const items = new Map<string, string>();
  const tabs = new Map<string, DraftStore>();
  function open(id: string) {
    const storage: DraftStorage = {
      get length() {
        return items.size;
      },
      key: (index) => [...items.keys()][index] ?? null,
      getItem: (key) => items.get(key) ?? null,
      setItem(key, text) {
        if (text.length > room) throw new DOMException("", "QuotaExceededError");
        items.set(key, text);
      },
      removeItem(key) {
        const text = items.get(key);
        if (text === undefined) return;
        items.delete(key);
        for (const [other, tab] of tabs) if (other !== id) tab.removedElsewhere(key, text);
      },
    };
    const tab = new DraftStore(storage, id, () => undefined);
    tabs.set(id, tab);
    return Object.assign(tab, {
      type: (name: string, value?: string) => tab.write(name, value, value),
      close: () => tabs.delete(id),
    });
  }
  return { open, items };
}

describe("drafts", () => {
  test("last through a reload, until they are discarded", () => {
    const { open, items } = openBrowser();
    open("a").type("note", "half");
    const reloaded = open("a");
    expect(reloaded.read("note")).toBe("half");
    expect(reloaded.read("no")).toBeUndefined();
    reloaded.type("note");
    expect(items.size).toBe(0);
  });

  test("of two tabs both stay, also when one is sent", () => {
    const { open } = openBrowser();
    open("a").type("note", "alpha");
    const b = open("b");
    b.type("note", "beta");
    expect([open("a").read("note"), open("b").read("note")]).toEqual(["alpha", "beta"]);
    b.type("note");
    expect(b.read("note")).toBeUndefined();
    expect(open("a").read("note")).toBe("alpha");
  });

  test("of a closed tab pass to the next, and do not come back once sent", () => {
    const { open } = openBrowser();
    const a = open("a");
    a.type("note", "alpha");
    a.close();
    const b = open("b");
    expect(b.read("note")).toBe("alpha");
    b.type("note");
    expect(open("c").read("note")).toBeUndefined();
  });

  test("that a tab only shows go when their own tab sends them", () => {
    const { open } = openBrowser();
    const [a, b] = [open("a"), open("b")];
    a.type("note", "alpha");
    expect(b.read("note")).toBe("alpha");
    a.type("note");
    expect(b.read("note")).toBeUndefined();
  });

  test("store no credential, wherever they move", () => {
    const { open, items } = openBrowser();
    const a = open("a");
    a.write("old/server", { url: "u", token: "secret" }, { url: "u" });
    a.move("old/", "new/");
    expect(a.read("new/server")).toEqual({ url: "u", token: "secret" });
    expect(a.names("old/")).toEqual([]);
    expect([...items.values()]).toEqual(['{"url":"u"}']);
  });

  test("go with their owner, and no others do", () => {
    const { open } = openBrowser();
    const a = open("a");
    a.type("one/note", "x");
    a.type("two/note", "y");
    a.close();
    open("b").erase("one/");
    expect(open("c").names("")).toEqual(["two/note"]);
  });

  test("that do not fit stay for the visit, and are known to be at risk", () => {
    const a = openBrowser(5).open("a");
    a.type("note", "far too long");
    expect([a.read("note"), a.isAtRisk]).toEqual(["far too long", true]);
    a.type("note");
    expect(a.isAtRisk).toBe(false);
  });
});
