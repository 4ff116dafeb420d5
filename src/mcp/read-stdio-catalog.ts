import type { ChildProcess } from "node:child_process";
import { createInterface, type Interface } from "node:readline";
import { Client, ProtocolError, SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { decodeText } from "../agent/decode-text.ts";
import { describeThrown, FailureError } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import { isJsonObject, type JsonObject, parseJson } from "../agent/json.ts";
import type { RpcTraffic } from "../agent/tool.ts";
import type { StdioCommand } from "./bridge.ts";
import { type Catalog, readCatalog } from "./catalog.ts";
import { CLIENT_INFO } from "./client-info.ts";
import { Allowance, MAX_BYTES, MAX_PAGES, tooManyBytes } from "./limits.ts";
import { isMessage } from "./mend-message.ts";
import { descendantsOf, signalAll } from "./process-tree.ts";
import { TappedTransport } from "./tapped-transport.ts";

/** Long enough for npx or uvx to download a server. */
const START_TIMEOUT_MS = 60_000;
const STDERR_BYTES = 2000;

export type StdioCatalog = Omit<Catalog, "transport">;

class ProgramTransport extends StdioClientTransport {
  /** Takes a message that the SDK drops, such as an error with `id: null`. */
  onirregular?: (message: JsonObject) => void;
  #lines: Interface | undefined;

  override async start(): Promise<void> {
    await super.start();
    // The SDK has no public way to the lines that it drops.
    const input = (Reflect.get(this, "_process") as ChildProcess | undefined)?.stdout;
    if (!input) return;
    this.#lines = createInterface({ input }).on("line", (line) => {
      const message = parseJson(line);
      if (isJsonObject(message) && "jsonrpc" in message && !isMessage(message)) this.onirregular?.(message);
    });
  }

  /** The SDK ends only its own child. Behind npm or a shell, the server would live on, and its pipes would keep us alive. */
  override async close(): Promise<void> {
    // An endless line would go on growing while the program ends. Closing pauses its output, too.
    this.#lines?.close();
    const descendants = this.pid === null ? [] : await descendantsOf(this.pid);
    signalAll(descendants, "SIGTERM");
    await super.close();
    signalAll(descendants, "SIGKILL");
  }
}

/** Starts a server, reads its lists and ends it. Node only: nothing that the page or the library loads may import this. */
export async function readStdioCatalog(
  program: StdioCommand,
  onTraffic?: (traffic: RpcTraffic) => void,
): Promise<StdioCatalog> {
  let stderr = Buffer.alloc(0);
  let hasConnected = false;

  async function attempt(mode: "legacy" | "auto"): Promise<StdioCatalog> {
    const child = new ProgramTransport({ ...program, stderr: "pipe", maxBufferSize: MAX_BYTES });
    child.stderr?.on(
      "data",
      (chunk: Buffer) => (stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_BYTES)),
    );
    const transport = limited(child, program.command, onTraffic);
    child.onirregular = (message) => transport.receive(message);
    // The SDK's own logger writes to stdout, where a command's JSON goes.
    const client = new Client(CLIENT_INFO, {
      versionNegotiation: { mode },
      listMaxPages: MAX_PAGES,
      logger: {},
    });
    try {
      await client.connect(transport, { timeout: START_TIMEOUT_MS });
      hasConnected = true;
      return await readCatalog({ client, transport, kind: "handshake" });
    } finally {
      await transport.close();
    }
  }

  try {
    // The handshake goes first, since an older server may exit or fall silent on any other opening.
    return await attempt("legacy").catch((error: unknown) => {
      if (hasConnected || !(error instanceof ProtocolError)) throw error;
      return attempt("auto");
    });
  } catch (error) {
    const said = decodeText(stderr, { lossy: true }).trim();
    throw new Error(explain(error, program.command) + (said && `\nIts stderr ends with:\n${said}`));
  }
}

/** Holds a program to the limits that `screenedFetch` sets over HTTP. */
function limited(child: StdioClientTransport, name: string, onTraffic?: (traffic: RpcTraffic) => void) {
  const allowance = new Allowance(name);
  const transport: TappedTransport = new TappedTransport(child, name, (traffic) => {
    const { direction, message } = traffic;
    const { method, params } = objectOf(message);
    onTraffic?.(traffic);
    if (direction === "sent") {
      // The pages of a list share one allowance.
      if (method !== undefined && objectOf(params).cursor === undefined) allowance.renew();
      return;
    }
    try {
      allowance.spendEvent();
      allowance.spendBytes(Buffer.byteLength(JSON.stringify(message)));
    } catch (error) {
      if (!(error instanceof FailureError)) throw error;
      transport.fail(error);
    }
  });
  child.onerror = (error) => {
    // The SDK gives a line that is too long no class or code of its own.
    if (error.message.startsWith("ReadBuffer exceeded")) transport.fail(tooManyBytes(name));
  };
  return transport;
}

function explain(error: unknown, command: string): string {
  if (error instanceof FailureError) return describeThrown(error);
  const { syscall, code } = Object(error) as NodeJS.ErrnoException;
  if (syscall?.startsWith("spawn"))
    return `${command} could not be started (${code}). Check its path, and that it may be run.`;
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
    return `${command} did not answer in time. It must speak MCP on its standard input and output.`;
  if (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed)
    return `${command} ended before it listed its tools. Run the command by itself to see why.`;
  return `${command} did not list its tools: ${describeThrown(error)}`;
}
