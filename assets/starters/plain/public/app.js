import { request, RequestError } from "./kit/request.js";
import { alert, button, link, placard } from "./parts.js";
import { itemView, listView, settingsView } from "./views.js";

/** @import { Data } from "../server/store.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Data | undefined} */
let data;

/** @type {import("./views.js").Change} */
async function change(method, url, body, done) {
  data = await request(method, url, body);
  if (location.hash.length > 2) history.pushState(null, "", "#/");
  render();
  main.append(Object.assign(alert("success", done), { className: "archy-alert archy-toast" }));
}

/** @param {Data} data */
function view(data) {
  const [, page, id] = location.hash.split("/");
  if (page === "settings") return settingsView(data, change);
  if (page === "new") return itemView(undefined, change);
  if (page !== "items") return listView(data);
  const item = data.items.find((other) => other.id === id);
  return item ? itemView(item, change) : placard("empty", link("All items", "#/"), ["No such item", "It may have been deleted."]);
}

function render() {
  const section = location.hash === "#/settings" ? "#/settings" : "#/";
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.getAttribute("href") === section ? "page" : null;
  if (data) main.replaceChildren(view(data));
}

async function load() {
  main.replaceChildren(placard("loading"));
  try {
    data = await request("GET", "api/data");
  } catch (thrown) {
    main.replaceChildren(placard(RequestError.from(thrown).state, button("Try again", load, "primary")));
  }
  render();
}

window.addEventListener("hashchange", render);
render();
await load();
