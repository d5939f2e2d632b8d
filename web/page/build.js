// Bundles the page into built/. Templates are compiled here, so the browser evaluates no string.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build } from "esbuild";
import { compileScript, parse } from "vue/compiler-sfc";

/** @param {import("esbuild").OnLoadArgs} file */
async function compileComponent({ path }) {
  const { descriptor, errors } = parse(await readFile(path, "utf8"), { filename: path });
  if (errors.length > 0) throw errors[0];
  const script = compileScript(descriptor, { id: path, isProd: true, inlineTemplate: true });
  return /** @type {const} */ ({ contents: script.content, loader: "ts" });
}

await build({
  entryPoints: ["src/main.ts"],
  outdir: "built",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "eof",
  logLevel: "warning",
  nodePaths: [resolve("node_modules")], // The kit lies outside this folder, and imports Vue too.
  define: {
    __VUE_OPTIONS_API__: "false",
    __VUE_PROD_DEVTOOLS__: "false",
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
  },
  plugins: [{ name: "vue", setup: (bundler) => bundler.onLoad({ filter: /\.vue$/ }, compileComponent) }],
});
