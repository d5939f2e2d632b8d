import "@xterm/xterm/css/xterm.css";
import "./styles/frame.css";
import "./styles/parts.css";
import "./styles/text.css";
import "./styles/chat.css";
import "./styles/changes.css";
import "./styles/terminal.css";
import "./styles/usage.css";
import { createApp } from "vue";
import App from "./App.vue";
import { router } from "./router";

const app = createApp(App);
// A fault of ours is reported like any uncaught error. Vue would only log it.
app.config.errorHandler = (thrown) => reportError(thrown);
app.use(router).mount(document.body);
