import "@xterm/xterm/css/xterm.css";
import "./page.css";
import { token } from "./api";
import type { View } from "./dom";
import { homeView } from "./home";
import { runView } from "./run";
import { signInView } from "./signin";
import { terminalView } from "./terminal";

let visit = new AbortController();

function choose(): View {
  // A code leaves the address, and so the browser's history, before it is used.
  const code = /^#pair=(.*)/.exec(location.hash)?.[1];
  if (code) history.replaceState(null, "", location.pathname);
  if (!token.get()) return signInView(code);
  const [, screen, id] = /^#\/(\w+)\/(\w+)$/.exec(location.hash) ?? [];
  if (screen === "session") return terminalView(id);
  return screen === "run" ? runView(id) : homeView;
}

function show() {
  visit.abort();
  visit = new AbortController();
  document.title = "Archipelago Terminal";
  document.body.replaceChildren(choose()(visit.signal));
}

for (const event of ["hashchange", "signinchange"]) addEventListener(event, show);
addEventListener("storage", ({ key }) => key === "token" && show());
show();
