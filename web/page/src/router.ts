import { createRouter, createWebHashHistory, type RouteLocation, type RouteLocationRaw } from "vue-router";
import AskPage from "./chat/AskPage.vue";
import { pairingCode } from "./gateway/token";
import AppsPlace from "./places/AppsPlace.vue";
import HomePlace from "./places/HomePlace.vue";
import RunsPlace from "./places/RunsPlace.vue";
import SessionsPlace from "./places/SessionsPlace.vue";
import SettingsPlace from "./places/SettingsPlace.vue";
import UsagePlace from "./places/UsagePlace.vue";
import RunPage from "./run/RunPage.vue";
import SessionPage from "./session/SessionPage.vue";

/** A code leaves the address, and so the browser's history, before it is used. */
function takeCode({ params }: RouteLocation) {
  pairingCode.value = String(params.code);
  return { path: "/" };
}

/** Addresses are after the #, which no server is sent, and which outlasts signing in. */
export const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: "/", component: HomePlace },
    { path: "/sessions", component: SessionsPlace },
    { path: "/runs", component: RunsPlace },
    { path: "/usage", component: UsagePlace },
    { path: "/apps", component: AppsPlace },
    { path: "/settings", component: SettingsPlace },
    { path: "/ask/:id", component: AskPage, props: true },
    { path: "/session/:id/:tab?", component: SessionPage, props: true, meta: { within: "/sessions" } },
    { path: "/run/:id/:tab?", component: RunPage, props: true, meta: { within: "/runs" } },
    { path: "/pair=:code", redirect: takeCode },
    { path: "/:unknown(.*)", redirect: () => ({ path: "/" }) },
  ],
});

/** Goes where the owner came from. After a link from outside, that is the fallback. */
export function goBack(fallback: RouteLocationRaw): void {
  if (history.state?.back) router.back();
  else void router.replace(fallback);
}
