const MAX_NAME = 48;

export function fileName(title: string, suffix: string): string {
  const words = title.match(/[\p{L}\p{N}]+/gu) ?? ["conversation"];
  return Array.from(words.join("-")).slice(0, MAX_NAME).join("") + suffix;
}
