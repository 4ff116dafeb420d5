/** `setTimeout` fires at once for anything longer, `Infinity` included. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
