import { createServer } from "node:http";
import { createApp } from "./app.js";
import { openStore } from "./store.js";

const { HOST = "127.0.0.1", PORT = "8080", DATA_DIR = ".archy/data" } = process.env;
const server = createServer(createApp(openStore(DATA_DIR), process.argv[2] ?? "public"));
server.listen(Number(PORT), HOST, () => console.log(`Listening on http://${HOST}:${PORT}`));

// As a container's first process, Node ignores these unless it is asked not to.
for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => process.exit());
