import { createApp } from "vue";
import App from "./App.vue";
import "./kit/embed.js";
import "./kit/kit.css";

createApp(App).mount("#app");
