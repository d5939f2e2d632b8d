import "@xterm/xterm/css/xterm.css";
import "./page.css";
import { token } from "./api";
import type { View } from "./dom";
import { homeView } from "./home";
import { runView } from "./run";
import { signInView } from "./signin";
import { terminalView } from "./terminal";

let visit = new AbortController();
/** Kept for a moment, since the token that this browser holds may turn out to be revoked. */
let code: string | undefined;

function choose(): View {
  // A code leaves the address, and so the browser's history, before it is used.
  if (location.hash.startsWith("#pair=")) {
    code = location.hash.slice("#pair=".length);
    history.replaceState(null, "", location.pathname);
    setTimeout(() => (code = undefined), 3000);
  }
  if (!token.get()) {
    const view = signInView(code);
    code = undefined;
    return view;
  }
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
