import { newToolCallId } from "../../agent/id.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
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
    entries.forEach((entry, place) => {
      if (!isJsonObject(entry)) return;
      const piece = readPiece(entry);
      if (!piece.id && !piece.name && !piece.argumentsText && !piece.extra) return;
      this.#extend((complete ? undefined : this.#ownerOf(piece, place > 0)) ?? this.#open(piece), piece);
    });
  }

  finish(): ModelCall[] {
    const taken = new Set<string>();
    return this.#calls.flatMap((call) => {
      const argumentsText = call.arguments.join(call.id !== "");
      if (!call.name && argumentsText === "{}") return [];
      const id = call.id && !taken.has(call.id) ? call.id : newToolCallId();
      taken.add(id);
      return [{ id, name: call.name, argumentsText, ...(call.extra && { extra: call.extra }) }];
    });
  }

  /** The call that a piece goes on with, or nothing if it starts one. */
  #ownerOf(piece: Piece, followsInList: boolean): OpenCall | undefined {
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
      return hasNewId && piece.label === undefined && call.arguments.whole ? undefined : call;
    }
    if (hasNewId) return piece.name === call.name && midArguments ? call : undefined;
    return (piece.name !== call.name || (followsInList && !piece.id)) && call.arguments.whole
      ? undefined
      : call;
  }

  #onlyUnfinished(): OpenCall | undefined {
    const [first, second] = this.#calls.filter((call) => !call.arguments.whole);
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
    argumentsText: typeof input === "string" ? input : input == null ? "" : JSON.stringify(input),
    extra: isJsonObject(extra) ? extra : undefined,
  };
}
