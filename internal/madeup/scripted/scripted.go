// Package scripted is a small project and a shell script that plays an agent in it, for the demo and for tests.
package scripted

import (
	_ "embed"
)

// Agent does each phase of a delivery in Project. It takes the folder that its contract names.
//
//go:embed agent.sh
var Agent string

// Check passes once Agent has built.
const Check = "grep -q nextHighTide src/api.ts"

// Project holds each file by its name.
var Project = map[string]string{
	"package.json": `{"name": "tides", "scripts": {"test": "vitest run"}}` + "\n",
	"Makefile":     "test:\n\ttest -s src/api.ts\n",
	"README.md":    "# Tides\n\nThe harbour's tide table.\n",
	"src/main.ts":  "import { routes } from './api'\nimport { page } from './page'\n\nserve(routes, page)\n",
	"src/api.ts":   "import { table } from './table'\n\nexport const routes = {\n  '/tides': () => table(),\n}\n",
	"src/page.ts": "import { table } from './table'\nimport { clock } from './format'\n\n" +
		"export const page = () => table().map((tide) => clock(tide.at))\n",
	"src/table.ts":   "import { load } from './storage'\n\nexport const table = () => load('tides')\n",
	"src/format.ts":  "export const clock = (at: Date) => at.toLocaleTimeString()\n",
	"src/storage.ts": "export const load = (name: string) => JSON.parse(read(name))\n",
}
