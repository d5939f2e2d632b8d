import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vite";

// Relative URLs let the node serve the app from any host, port or path.
export default defineConfig({ base: "./", plugins: [vue()] });
