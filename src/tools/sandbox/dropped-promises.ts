// This build of QuickJS does not tell its host of a rejection that nothing handles. So the script's promises
// are noted where they are made, and crossed off when something awaits them.

const NOTE = "__promises.made";

/** Each costs two compilations of the script. */
const MAX_CALLS = 40;

/**
 * Runs inside QuickJS, and yields the function that lists the promises which nothing has taken up.
 * Both `await` and `then` read a promise's `constructor`, which is how they are noticed.
 */
export const TRACKER = `(() => {
  const untaken = new Set();
  const taken = new WeakSet();
  const note = (value) => (value instanceof Promise && !taken.has(value) && untaken.add(value), value);
  Object.defineProperty(globalThis, "__promises", { value: { set made(value) { note(value); } } });
  Object.defineProperty(Promise.prototype, "constructor", {
    get() { taken.add(this); untaken.delete(this); return Promise; },
    set(value) { Object.defineProperty(this, "constructor", { value }); },
  });
  const { then } = Promise.prototype;
  Promise.prototype.then = function (onValue, onError) { return note(then.call(this, onValue, onError)); };
  const { forEach } = Array.prototype;
  const AsyncFunction = (async () => {}).constructor;
  Array.prototype.forEach = function (visit, self) {
    return forEach.call(this, visit instanceof AsyncFunction ? (...args) => note(visit.apply(self, args)) : visit, self);
  };
  return () => [...untaken];
})()`;

const ASYNC_NAME = /\basync\s+(?:function\s+)?([\w$]+)\s*\(|(?<![\w$])([\w$]+)\s*[=:]\s*async\b/g;
/** A call by name, as in `run(` or `job.run(`, or an async function that is called where it is written. */
const CALL =
  /(?<![\p{ID_Continue}$.#]|\.\s{1,80})(?:[\w$]+\.)*([\w$]+)\(|(?<=(?:^|[;{}])\s{0,80})\(\s*async\b/gu;

/**
 * Puts an assignment before each call of the script's own async functions. It changes no value and no line
 * number. `compiles` stands in for a parser: where even a stray `@` compiles, the place is in a string or a comment.
 */
export function withCallsNoted(source: string, compiles: (source: string) => boolean): string {
  const names = new Set(
    [...source.matchAll(ASYNC_NAME)].map(([, declared, assigned]) => declared ?? assigned),
  );
  const calls = [...source.matchAll(CALL)].filter(([, name]) => name === undefined || names.has(name));
  return calls.slice(-MAX_CALLS).reduceRight((noted, { index }) => {
    const inserting = (text: string) => noted.slice(0, index) + text + noted.slice(index);
    const candidate = inserting(`${NOTE} = `);
    return compiles(candidate) && !compiles(inserting("@")) ? candidate : noted;
  }, source);
}
