import { type Count, fisherTest } from "../../statistics.ts";

const SAMPLES = 10;
/** A miss is stable if at most this share of its repeats make the call. */
const STABLE_RATE = 0.2;
/** A change is decided once calls or misses lead by this many. With one reply in twenty astray, that errs once in 360. */
const LEAD = 2;
const MAX_DECIDING = 6;
/** Beyond this, nothing in particular is to blame. */
const MAX_CAUSES = 4;
const CONTROLS = 3;
const SIGNIFICANCE = 0.02;

/** A piece of a request that can be taken out. To take out the protocol is to use the other one. */
export interface Suspect {
  kind: "tool" | "system" | "message" | "protocol";
  /** The call is likely to need it, as it does a result from the same run, or the instructions for writing calls. */
  isApart?: boolean;
  tokens: number;
}

export type Phase = "repeat" | "search" | "confirm" | "control";

/** Asks the model without these suspects. `rival` is the tool that it called in place of the expected one. */
export type Sample<Piece> = (
  without: readonly Piece[],
  phase: Phase,
) => Promise<{ isHit: boolean; rival?: Piece }>;

/** Pieces of which each is enough to cause the miss, with the fresh samples that show it. */
export interface Finding<Piece> {
  causes: Piece[];
  without: Count;
  with: Count;
  /** Without other pieces of the same kind and size. Absent if there are none. */
  control?: Count;
}

export interface Search<Piece> {
  /** How often the unchanged request made the call. */
  repeats: Count;
  isChance: boolean;
  /** Each is a fix by itself. */
  findings: Finding<Piece>[];
  /** A coarse change that brings the call back, though no few of its pieces do: too many tools, for one. */
  spread?: { change: Piece[]; without: Count };
}

/** Searches for what keeps a model from making a call. It yields all that is known, each time that grows. */
export async function* findCauses<Piece extends Suspect>(
  pieces: readonly Piece[],
  sample: Sample<Piece>,
): AsyncGenerator<Search<Piece>> {
  const trials = new Trials(pieces, sample);
  const { repeats, rivals } = await trials.repeat();
  let search: Search<Piece> = { repeats, isChance: repeats.hits > STABLE_RATE * repeats.total, findings: [] };
  yield search;
  if (search.isChance) return;

  for (const round of roundsOfChanges(pieces, rivals)) {
    for (const change of round) {
      const isExplained = search.findings.some(({ causes }) =>
        causes.every((cause) => change.includes(cause)),
      );
      if (isExplained || !(await trials.bringsBack(change))) continue;
      const finding = await trials.pin(change);
      const without = finding || search.spread ? undefined : await trials.beatsUnchanged(change);
      if (finding) search = { ...search, findings: [...search.findings, finding] };
      else if (without) search = { ...search, spread: { change, without } };
      yield search;
    }
    if (search.findings.length > 0 || search.spread) return;
  }
}

/** Coarse changes, the likeliest first. All of a round are tried, and the next round only if nothing was found. */
function roundsOfChanges<Piece extends Suspect>(pieces: readonly Piece[], rivals: Piece[]): Piece[][][] {
  const of = (kind: Suspect["kind"], isApart = false) =>
    pieces.filter((piece) => piece.kind === kind && Boolean(piece.isApart) === isApart);
  const groups = [of("tool"), of("system"), of("message"), of("message", true), of("system", true)].filter(
    (group) => group.length > 0,
  );
  // The later rounds are for causes in two groups, and for a group that also holds something which the call needs.
  const rounds = [
    [rivals, ...groups],
    [groups.flat()],
    [of("protocol")],
    ...groups.map((kept) => [groups.filter((group) => group !== kept).flat()]),
    [[...pieces]],
    ...groups.flatMap(halvings),
  ];
  const places = new Map(pieces.map((piece, at) => [piece, at]));
  const tried = new Set([""]);
  const isNew = (change: Piece[]) => {
    const key = change.map((piece) => places.get(piece)).join();
    return !tried.has(key) && Boolean(tried.add(key));
  };
  return rounds.map((round) => round.filter(isNew));
}

/** Halves a group by each binary digit of its pieces' places, so that any two pieces are parted at least once. */
function halvings<Piece>(group: Piece[]): Piece[][][] {
  const digits = Math.ceil(Math.log2(group.length));
  return Array.from({ length: digits }, (_, at) => digits - 1 - at).flatMap((digit) =>
    [1, 0].map((side) => [group.filter((_, place) => ((place >> digit) & 1) === side)]),
  );
}

const beats = (higher: Count, lower: Count) => fisherTest(higher, lower) < SIGNIFICANCE;

class Trials<Piece extends Suspect> {
  readonly #pieces: readonly Piece[];
  readonly #sample: Sample<Piece>;
  #unchanged: Count | undefined;

  constructor(pieces: readonly Piece[], sample: Sample<Piece>) {
    this.#pieces = pieces;
    this.#sample = sample;
  }

  /** Ten times, and ten more where those leave it open. */
  async repeat(): Promise<{ repeats: Count; rivals: Piece[] }> {
    const repeats = { hits: 0, total: 0 };
    const rivals = new Set<Piece>();
    while (
      repeats.total < SAMPLES ||
      (repeats.total < 2 * SAMPLES && repeats.hits >= 2 && repeats.hits <= 4)
    ) {
      const { isHit, rival } = await this.#sample([], "repeat");
      repeats.total++;
      if (isHit) repeats.hits++;
      else if (rival) rivals.add(rival);
    }
    return { repeats, rivals: this.#pieces.filter((piece) => rivals.has(piece)) };
  }

  async bringsBack(without: readonly Piece[]): Promise<boolean> {
    let lead = 0;
    for (let taken = 0; taken < MAX_DECIDING && Math.abs(lead) < LEAD; taken++)
      lead += (await this.#sample(without, "search")).isHit ? 1 : -1;
    return lead > 0;
  }

  async pin(change: readonly Piece[]): Promise<Finding<Piece> | undefined> {
    const causes = await this.#narrow(change);
    if (!causes) return undefined;
    const finding = await this.#confirm(causes);
    if (finding || !(await this.bringsBack(change))) return finding;
    // One stray reply can lead the narrowing to the wrong piece, which the fresh samples have then exposed.
    const others = await this.#narrow(change);
    const isSame = others?.length === causes.length && others.every((piece) => causes.includes(piece));
    return others && !isSame ? this.#confirm(others) : undefined;
  }

  /**
   * The fewest pieces of a change that have to go. The shortest run of it that brings the call back ends in a cause,
   * and any other cause lies before that one. Late pieces go first, which spares the prefix cache.
   */
  async #narrow(change: readonly Piece[]): Promise<Piece[] | undefined> {
    const causes: Piece[] = [];
    let rest = change.toReversed();
    do {
      if (causes.length === MAX_CAUSES) return undefined;
      let [tooFew, enough] = [0, rest.length];
      while (enough - tooFew > 1) {
        const middle = Math.floor((tooFew + enough) / 2);
        if (await this.bringsBack([...causes, ...rest.slice(0, middle)])) enough = middle;
        else tooFew = middle;
      }
      causes.push(rest[enough - 1]!);
      rest = rest.slice(0, enough - 1);
    } while (rest.length > 0 && !(await this.bringsBack(causes)));
    return causes;
  }

  /** How often a change brings the call back, if that is clearly more often. The samples that led to it would flatter it, so these are fresh. */
  async beatsUnchanged(change: readonly Piece[]): Promise<Count | undefined> {
    const without = await this.#count([change], "confirm");
    if (!beats(without, { hits: 0, total: SAMPLES })) return undefined;
    return beats(without, await this.#countUnchanged()) ? without : undefined;
  }

  async #countUnchanged(): Promise<Count> {
    return (this.#unchanged ??= await this.#count([[]], "confirm"));
  }

  async #confirm(causes: Piece[]): Promise<Finding<Piece> | undefined> {
    const without = await this.beatsUnchanged(causes);
    if (!without) return undefined;
    // Each has to be enough for the miss. Five samples mostly show that.
    for (const kept of causes.length > 1 ? causes : []) {
      const others = causes.filter((cause) => cause !== kept);
      const first = await this.#count([others], "confirm", SAMPLES / 2);
      if (beats(without, first)) continue;
      const { hits } = await this.#count([others], "confirm", SAMPLES / 2);
      if (!beats(without, { hits: first.hits + hits, total: SAMPLES })) return undefined;
    }
    const controls = this.#controlsFor(causes);
    const control = controls.length > 0 ? await this.#count(controls, "control") : undefined;
    return control && !beats(without, control)
      ? undefined
      : { causes, without, with: await this.#countUnchanged(), control };
  }

  /** A few removals that match the causes piece for piece. One alone might happen to take out an accomplice. */
  #controlsFor(causes: readonly Piece[]): Piece[][] {
    const controls = Array.from({ length: CONTROLS }, (): Piece[] => []);
    for (const cause of causes) {
      const gap = ({ tokens }: Piece) => Math.abs(tokens - cause.tokens);
      const alike = this.#pieces
        .filter((piece) => piece.kind === cause.kind && !causes.includes(piece))
        .sort((a, b) => gap(a) - gap(b));
      for (const [at, control] of controls.entries()) {
        const unused = alike.filter((piece) => !control.includes(piece));
        if (unused.length > 0) control.push(unused[at % unused.length]!);
      }
    }
    const protocol = causes.filter(({ kind }) => kind === "protocol");
    return controls.filter((control) => control.length > 0).map((control) => [...control, ...protocol]);
  }

  /** Shares the samples among the changes, each in one stretch. */
  async #count(changes: readonly (readonly Piece[])[], phase: Phase, total = SAMPLES): Promise<Count> {
    let hits = 0;
    for (let at = 0; at < total; at++)
      hits += Number((await this.#sample(changes[Math.floor((at * changes.length) / total)]!, phase)).isHit);
    return { hits, total };
  }
}
