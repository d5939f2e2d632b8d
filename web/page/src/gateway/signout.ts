import { inquire } from "./api";
import { dropToken, token } from "./token";

/** The digests of tokens that were dropped here, and that the gateway may still honour. */
const unreported = (): string[] => JSON.parse(localStorage.getItem("signedOut") ?? "[]");

async function digestOf(secret: string): Promise<string> {
  const sum = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(secret));
  return [...new Uint8Array(sum)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Signs out here at once, with or without a network. The gateway is told now, or when it can next be reached. */
export async function signOut(): Promise<void> {
  const digest = await digestOf(token.value ?? "");
  localStorage.setItem("signedOut", JSON.stringify([...unreported(), digest]));
  dropToken("");
  await finishSignOut();
}

export async function finishSignOut(): Promise<void> {
  for (const digest of unreported()) {
    try {
      await inquire("sign-out/late", { digest });
    } catch {
      return; // The next visit tries again.
    }
    localStorage.setItem("signedOut", JSON.stringify(unreported().filter((other) => other !== digest)));
  }
}
