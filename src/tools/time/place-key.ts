/** One spelling for "São Paulo", "sao_paulo" and "SAO PAULO", or for 北京, 北京市 and 北京时间. */
export function placeKey(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .trim()
    .replace(/^the\s+/, "")
    .replace(/^saint\b/, "st")
    .replace(/\s(standard\s)?time$|\scity$/, "")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/(?<=..)(市|省)?(标准|標準)?(时间|時間)?$/u, "");
}
