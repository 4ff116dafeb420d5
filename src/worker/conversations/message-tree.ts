import type { Message } from "../../agent/message.ts";
import type { BranchPage } from "./view.ts";

const PAGE_LENGTH = 40;

/** A conversation's messages. They are only ever added, each after its parent. */
export class MessageTree {
  readonly #byId = new Map<string, Message>();
  readonly #children = new Map<string | undefined, string[]>();
  #hasFork = false;

  constructor(messages: readonly Message[]) {
    for (const message of messages) this.add(message);
  }

  get size(): number {
    return this.#byId.size;
  }

  get hasFork(): boolean {
    return this.#hasFork;
  }

  all(): Message[] {
    return [...this.#byId.values()];
  }

  get(id: string | undefined): Message | undefined {
    return id === undefined ? undefined : this.#byId.get(id);
  }

  add(message: Message): void {
    if (this.#byId.has(message.id)) return;
    this.#byId.set(message.id, message);
    const siblings = this.#children.get(message.parentId);
    this.#hasFork ||= siblings !== undefined;
    if (siblings) siblings.push(message.id);
    else this.#children.set(message.parentId, [message.id]);
  }

  /** From the root to this message. */
  branchTo(id: string | undefined): Message[] {
    const branch: Message[] = [];
    for (let message = this.get(id); message; message = this.get(message.parentId)) branch.push(message);
    return branch.reverse();
  }

  /** What follows `fromId` up to `toId`. Undefined if the one does not lead to the other. */
  branchBetween(fromId: string | undefined, toId: string | undefined): Message[] | undefined {
    const branch: Message[] = [];
    let message = this.get(toId);
    for (; message && message.id !== fromId; message = this.get(message.parentId)) branch.push(message);
    return message?.id === fromId ? branch.reverse() : undefined;
  }

  /** Its alternatives and itself, or `undefined` when it has none. */
  siblingsOf(message: Message): string[] | undefined {
    const siblings = this.#children.get(message.parentId) ?? [];
    return siblings.length > 1 ? [...siblings] : undefined;
  }

  /** Oldest first. Without an id, the roots. */
  childrenOf(id: string | undefined): Message[] {
    return (this.#children.get(id) ?? []).map((child) => this.#byId.get(child)!);
  }

  /** The child that is among `taken`, or else the newest. */
  childTaken(id: string | undefined, taken: ReadonlySet<string>): Message | undefined {
    const children = this.#children.get(id) ?? [];
    return this.get(children.find((child) => taken.has(child)) ?? children.at(-1));
  }

  pageEndingAt(id: string | undefined): BranchPage {
    const branch = this.branchTo(id);
    return this.#page(branch, branch.length - PAGE_LENGTH, branch.length);
  }

  /** Of the branch that ends at `leafId`: a page with a message in its middle. Undefined if it is not on it. */
  pageAround(id: string, leafId: string | undefined): BranchPage | undefined {
    const branch = this.branchTo(leafId);
    const at = branch.findIndex((message) => message.id === id);
    return at < 0 ? undefined : this.#page(branch, at - PAGE_LENGTH / 2, at + PAGE_LENGTH / 2);
  }

  pageAfter(id: string, leafId: string | undefined): BranchPage {
    const branch = this.branchTo(leafId);
    const from = branch.findIndex((message) => message.id === id) + 1;
    return this.#page(branch, from, from + PAGE_LENGTH);
  }

  #page(branch: Message[], from: number, to: number): BranchPage {
    let [earlier, end] = [Math.max(0, from), to];
    while (earlier > 0 && branch[earlier]?.role === "tool") earlier--;
    while (branch[end]?.role === "tool") end++;
    const messages = branch.slice(earlier, end);
    const siblings = messages.flatMap((message) => {
      const ids = this.siblingsOf(message);
      return ids ? [[message.id, ids] as const] : [];
    });
    return { messages, earlier, siblings: Object.fromEntries(siblings) };
  }
}
