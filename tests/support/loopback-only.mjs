// Preloaded into other people's servers, which have no host option and would listen on every interface.
import { Server } from "node:net";

const { listen } = Server.prototype;

Server.prototype.listen = function (...args) {
  const [first] = args;
  const port =
    typeof first === "function" ? 0 : Number(first?.port ?? (typeof first === "object" ? 0 : (first ?? 0)));
  this.once("listening", () => process.send?.({ port: this.address().port }));
  return listen.call(
    this,
    { port, host: "127.0.0.1" },
    args.find((arg) => typeof arg === "function"),
  );
};

// A test that is killed leaves no server behind.
if (process.send) process.once("disconnect", () => process.exit());
