/** Splits text at LF, CRLF or CR, wherever it was cut. Each character is looked at once. */
export function createLineSplitter(onLine: (line: string) => void): {
  push(text: string): void;
  end(): void;
} {
  let partial = "";
  let afterReturn = false;
  return {
    push(piece) {
      if (piece === "") return;
      let text = afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
      afterReturn = piece.endsWith("\r");
      if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");

      const lines = text.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      lines.forEach((line) => onLine(line));
    },
    end() {
      if (partial) onLine(partial);
      partial = "";
    },
  };
}
