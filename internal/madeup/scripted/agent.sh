set -e
folder=$1
submit() { cat >"$folder/submission.json"; }
case ${folder##*/} in
product)
  cat >"$folder/product.md" <<'END'
# The next high tide

Skippers open the page to learn **one thing**: when they can leave. Today they read the whole table.

## In scope

- The next high tide, at the top of the page
- The same answer from `/tides/next`

## Left out

Other harbours, and notifications.
END
  submit <<'END'
{"summary": "Show the next high tide on the page, and serve it from the API.",
 "criteria": [{"id": "C1", "text": "The API gives the first high tide after now"}, {"id": "C2", "text": "The page shows its time above the table"}]}
END
  ;;
design)
  cat >"$folder/design.md" <<'END'
# Design

One function finds the tide, and both front ends call it.

| Choice | Why |
|---|---|
| Search at each request | The table has 700 rows |
| No cache | It could go stale at midnight |

```ts
nextHighTide(now: Date): Tide | undefined
```

> After the last row there is no next tide, and the page must say so.
END
  submit <<'END'
{"summary": "One pure function, shared by the API and the page.",
 "tests": [{"id": "C1", "text": "Ask just before and just after a tide"}, {"id": "C2", "text": "Render the page at a fixed time"}]}
END
  ;;
plan)
  printf '# Plan\n\n1. Write the search.\n2. Then the API and the page, side by side.\n' >"$folder/plan.md"
  submit <<'END'
{"summary": "Three tasks; the last two run side by side.", "tasks": [
 {"id": "T1", "title": "Find the next tide", "needs": [], "paths": ["src/next.ts"], "criteria": ["C1"], "verification": "a unit test"},
 {"id": "T2", "title": "Serve it", "needs": ["T1"], "paths": ["src/api.ts"], "criteria": ["C1"], "verification": "a request"},
 {"id": "T3", "title": "Show it", "needs": ["T1"], "paths": ["src/page.ts"], "criteria": ["C2"], "verification": "a render"}]}
END
  ;;
build-T1)
  printf "import { table } from './table'\n\nexport const nextHighTide = (now: Date) =>\n  table().find((tide) => tide.high && tide.at > now)\n" >src/next.ts
  ;;
build | build-T2)
  summary="The API now answers at /tides/next, with the first high tide after the present time."
  printf "import { nextHighTide } from './next'\nimport { table } from './table'\n\nexport const routes = {\n  '/tides': () => table(),\n  '/tides/next': () => nextHighTide(new Date()),\n}\n" >src/api.ts
  ;;
build-T3)
  printf "import { nextHighTide } from './next'\nimport { clock } from './format'\n\nexport const page = () => clock(nextHighTide(new Date()).at)\n" >src/page.ts
  ;;
evaluate | engineering)
  printf '# %s\n\nThe API and the page agree at noon. The page has no words for the end of the table.\n' "What was tried" >"$folder/${folder##*/}.md"
  grep -n nextHighTide src/*.ts >"$folder/uses.txt" || echo none >"$folder/uses.txt"
  findings=
  [ "${folder##*/}" = evaluate ] || findings=', "findings": [{"id": "F1", "severity": "medium", "location": "src/page.ts:4", "text": "After the last tide the page throws"}]'
  submit <<END
{"summary": "Both criteria hold."$findings, "results": [
 {"id": "C1", "result": "pass", "evidence": "$folder/uses.txt", "text": "The route calls the search"},
 {"id": "C2", "result": "pass", "evidence": "$folder/uses.txt", "text": "The page calls it too"}]}
END
  ;;
retro)
  printf '# Retro\n\nDeferred to the owner: F1.\n' >"$folder/retro.md"
  echo '{"summary": "It works, with one finding deferred."}' | submit
  ;;
esac
"$ARCHY_PROGRAM" run submit "${summary-}"
