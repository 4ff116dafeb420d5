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

      let start = 0;
      for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", start)) {
        onLine(partial + text.slice(start, end));
        partial = "";
        start = end + 1;
      }
      partial += text.slice(start);
    },
    end() {
      if (partial) onLine(partial);
      partial = "";
    },
  };
}
