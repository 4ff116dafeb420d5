/**
 * Marks a sentence that people read. It yields plain English, which is what gets stored and what
 * the library reports; the page finds the sentence's pattern in its catalogue to translate it.
 * Text for a model is never marked.
 */
export function say(literals: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: literals }, ...values);
}
