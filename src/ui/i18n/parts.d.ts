/** Made by `setup/chinese-plugin.ts`. */
declare module "chinese:*" {
  const entries: Record<string, string>;
  export default entries;
}
