// Preloaded into other people's servers, which have no host option and would listen on every interface.
import { Server } from "node:net";

// Node keeps `_listen2` for wrappers. Giving `listen` a host instead would make it bind a tick
// later, and some programs read their port at once.
const bind = Server.prototype._listen2;
if (!bind) throw new Error("This version of Node cannot be kept to loopback.");

Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  this.once("listening", () => process.send?.({ port: this.address().port }));
  return bind.call(this, "127.0.0.1", port, 4, ...rest);
};

// A test that is killed leaves no server behind.
if (process.send) process.once("disconnect", () => process.exit());
