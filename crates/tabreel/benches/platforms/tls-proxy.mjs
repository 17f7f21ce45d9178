// Passes TLS connections on to a port of this machine, and prints its own: node tls-proxy.mjs KEY CERTIFICATE PORT

import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { createServer } from "node:tls";

const [key, cert, port] = process.argv.slice(2);
const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (outer) => {
  const inner = connect(Number(port), "127.0.0.1");
  outer.on("error", () => inner.destroy()).pipe(inner);
  inner.on("error", () => outer.destroy()).pipe(outer);
});
server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
