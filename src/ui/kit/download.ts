/** Saves a file. Characters that file systems refuse are taken out of its name. */
export function download(name: string, content: Blob | BlobPart, type = "application/octet-stream"): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content], { type }));
  link.download = name.replace(/[\p{Cc}\\/:*?"<>|]+/gu, "-");
  link.click();
  // Safari reads the address only after its own prompt.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
