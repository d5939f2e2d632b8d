import { api, token } from "./api";
import { button, card, el, field, fill, form, textInput, type View } from "./dom";

const proofs = {
  pairing: ["Pairing code", "On the node's screen, open Tablet. Scan its code, or type it here."],
  password: ["Dashboard password", "The one that opens the Archipelago dashboard."],
  passphrase: ["Passphrase", "The one that unlocks the node's screen."],
  code: ["Second factor", "Six digits from your authenticator, or a backup code."],
};
type Proof = keyof typeof proofs;

export const signInView = (pairingCode?: string): View => () => {
  const heading = el("h1", {}, "Terminal");
  const [tabs, body] = [el("nav", { class: "archy-tabs", "aria-label": "How to sign in", hidden: "" }), el("div")];
  let offered: Proof[] = ["pairing"];
  let current: Proof = "pairing";

  function drawTabs() {
    fill(tabs, ...offered.map((proof) => Object.assign(button(proofs[proof][0], () => askFor(proof)), { className: "", ariaCurrent: proof === current ? "true" : null })));
    tabs.hidden = offered.length < 2;
  }

  function askFor(proof: Proof, value = "", pending?: string): HTMLFormElement {
    current = proof;
    drawTabs();
    const secret = textInput(value, proof === "password" || proof === "passphrase" ? "password" : "text");
    const question = form([el("p", {}, proofs[proof][1]), field(proofs[proof][0], secret)], "Sign in", async () => {
      const answer = await api<{ token?: string; pending?: string }>("sign-in", { proof, secret: secret.value, pending });
      if (answer.pending) askFor("code", "", answer.pending);
      else token.set(answer.token);
    });
    fill(body, question);
    return question;
  }

  const first = askFor("pairing", pairingCode);
  if (pairingCode) queueMicrotask(() => first.requestSubmit());
  api<{ name: string; proofs: Proof[] }>("hello").then((hello) => {
    heading.textContent = hello.name || "Terminal";
    offered = hello.proofs;
    drawTabs();
  }, () => {}); // Signing in says so, if the node is away.
  return el("main", { class: "archy-page narrow" }, el("p", { class: "archy-brand" }, "Archipelago Terminal"), heading,
    card("Sign in", false, tabs, body), el("small", {}, "Your sessions keep running while you are signed out."));
};
