/** The result of `work`, or `undefined` if it throws. For a parser that has no other way to refuse. */
export function unlessThrown<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
