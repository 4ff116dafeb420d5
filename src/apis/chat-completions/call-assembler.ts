import { isJsonObject, isTooDeep, type JsonObject } from "../../agent/json.ts";
import type { ModelCall, ModelDelta } from "../../agent/model.ts";
import { ArgumentPieces, opensObject } from "./argument-pieces.ts";

interface Piece {
  /** The provider's `index`: a label, not a position. */
  label?: string;
  id: string;
  name: string;
  argumentsText: string;
  extra?: JsonObject;
}

interface OpenCall {
  position: number;
  label?: string;
  id: string;
  name: string;
  arguments: ArgumentPieces;
  extra?: JsonObject;
}

/** Puts streamed `tool_calls` together, however a provider numbers, names and repeats them. */
export class CallAssembler {
  readonly #calls: OpenCall[] = [];
  readonly #byLabel = new Map<string, OpenCall>();
  readonly #byId = new Map<string, OpenCall>();
  readonly #onDelta: (delta: ModelDelta) => void;

  constructor(onDelta: (delta: ModelDelta) => void) {
    this.#onDelta = onDelta;
  }

  /** @param complete The entries are whole calls, as in an answer that was not streamed. */
  add(entries: unknown[], complete: boolean): void {
    const listed = new Set<OpenCall>();
    for (const piece of entries.filter(isJsonObject).map(readPiece)) {
      if (!piece.id && !piece.name && !piece.argumentsText && !piece.extra) continue;
      const call = (complete ? undefined : this.#ownerOf(piece, listed)) ?? this.#open(piece);
      this.#extend(call, piece);
      listed.add(call);
    }
  }

  finish(): ModelCall[] {
    return this.#calls.flatMap((call) => {
      const argumentsText = call.arguments.join(call.id !== "");
      if (!call.name && argumentsText === "{}") return [];
      return [{ id: call.id, name: call.name, argumentsText, ...(call.extra && { extra: call.extra }) }];
    });
  }

  /**
   * The call that a piece goes on with, or nothing if it starts one.
   *
   * @param listed The calls that the same chunk has already had a piece of.
   */
  #ownerOf(piece: Piece, listed: ReadonlySet<OpenCall>): OpenCall | undefined {
    const sameId = this.#byId.get(piece.id);
    const sameLabel = piece.label === undefined ? this.#calls.at(-1) : this.#byLabel.get(piece.label);
    const midArguments = piece.argumentsText !== "" && !opensObject(piece.argumentsText);
    if (!sameLabel) {
      if (piece.id) return !piece.name || midArguments ? sameId : undefined;
      return piece.name ? undefined : this.#onlyUnfinished();
    }

    const call = sameId && (piece.label === undefined || sameId.label === piece.label) ? sameId : sameLabel;
    const hasNewId = piece.id !== "" && piece.id !== call.id;
    if (!piece.name || !call.name) {
      // An id alone, after finished arguments, is a call whose name comes later.
      const mayOpen = piece.label === undefined || (!piece.argumentsText && !call.arguments.blank);
      return hasNewId && mayOpen && call.arguments.whole ? undefined : call;
    }
    const sameName = piece.name === call.name;
    if (hasNewId) {
      const idCameLate = !call.id && !call.arguments.whole && !listed.has(call);
      return sameName && (midArguments || idCameLate) ? call : undefined;
    }
    if (listed.has(call)) return sameName && !call.arguments.whole ? call : undefined;
    const endsName = call.id !== "" && !piece.id && !piece.argumentsText && piece.label !== undefined;
    return sameName || endsName || !call.arguments.whole ? call : undefined;
  }

  #onlyUnfinished(): OpenCall | undefined {
    const open = this.#calls.filter((call) => !call.arguments.whole);
    const [first, second] = open.length > 0 ? open : this.#calls.filter((call) => call.arguments.blank);
    return second ? undefined : first;
  }

  #open({ label }: Piece): OpenCall {
    const call = { position: this.#calls.length, label, id: "", name: "", arguments: new ArgumentPieces() };
    this.#calls.push(call);
    return call;
  }

  #extend(call: OpenCall, { label, id, name, argumentsText, extra }: Piece): void {
    if (label !== undefined) this.#byLabel.set(label, call);
    if (id && !call.id) this.#byId.set((call.id = id), call);
    if (extra) call.extra = { ...call.extra, ...extra };
    const addedName = name.startsWith(call.name) ? name.slice(call.name.length) : name;
    call.name += addedName;
    if (argumentsText) call.arguments.add(argumentsText);
    if (!addedName && !argumentsText) return;
    this.#onDelta({
      type: "tool-call",
      index: call.position,
      name: addedName || undefined,
      argumentsText: argumentsText || undefined,
    });
  }
}

function readPiece(entry: JsonObject): Piece {
  const { index, id, extra_content: extra } = entry;
  const { name, arguments: input } = isJsonObject(entry.function) ? entry.function : entry;
  return {
    label: typeof index === "number" || typeof index === "string" ? String(index) : undefined,
    id: typeof id === "string" || typeof id === "number" ? String(id).trim() : "",
    name: typeof name === "string" ? name.trim() : "",
    argumentsText: typeof input === "string" ? input : writeArguments(input),
    extra: isJsonObject(extra) && !isTooDeep(extra) ? extra : undefined,
  };
}

function writeArguments(input: unknown): string {
  if (input == null) return "";
  return isTooDeep(input) ? "(nested too deeply)" : JSON.stringify(input);
}
