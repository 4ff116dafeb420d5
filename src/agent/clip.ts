/** At most `limit` characters and an ellipsis, never ending in half a surrogate pair. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** The first few, with commas between them, and an ellipsis if there are more. */
export function clipList(items: readonly string[], limit: number): string {
  return items.slice(0, limit).join(", ") + (items.length > limit ? ", …" : "");
}
