import { ref } from "vue";
import { forgetKept } from "../ui/kept";

/** Storage belongs to this origin alone, unlike a cookie, which every app on the host name would be sent. */
export const token = ref(localStorage.getItem("token"));

/** Why this browser was last signed out. */
export const farewell = ref("");

/** A code from the address, until it has been tried. */
export const pairingCode = ref("");

export function keepToken(issued: string): void {
  localStorage.setItem("token", issued);
  token.value = issued;
  farewell.value = "";
}

/** Nothing that was typed stays behind in a browser that is signed out. */
export function dropToken(reason: string): void {
  localStorage.removeItem("token");
  forgetKept();
  token.value = null;
  farewell.value = reason;
}

addEventListener("storage", ({ key }) => {
  if (key === "token" || key === null) token.value = localStorage.getItem("token");
});
