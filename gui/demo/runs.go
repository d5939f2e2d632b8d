package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/madeup/scripted"
)

// agentScript plays each phase at once, except for the goals that are there to show a question and live work.
const agentScript = `folder=$(printf %s "$1" | sed -n 's/^Your folder: //p')
if [ -z "${ARCHY_ATTEMPT-}" ]; then
  echo "The demo's agent is a script, and only plays runs. Outside the demo, Codex works here."
  [ -z "${DEMO_TURNS-}" ] || sh "$DEMO_TURNS"
  unset DEMO_TURNS; exec bash --login
fi
prompt=$(cat)
case $prompt in
*"tides of other harbours"*"The owner says"*)
  echo "export const harbours = ['Lagos', 'Sagres']" >>src/storage.ts
  "$ARCHY_PROGRAM" run submit ;;
*"tides of other harbours"*)
  "$ARCHY_PROGRAM" run ask "Which harbours should it cover: this coast alone, or all that publish a table?" ;;
*"Translate the page"*) echo "Reading src/page.ts"; echo "Found 14 phrases to translate"; exec sleep infinity ;;
*"Serve the next tide"* | *"Your task"* | *"No source"*) sh ~/.demo/play.sh "$folder" ;;
*) file=$(printf %s "$prompt" | sed -n 's/^Source: \([^,]*\).*/\1/p'); [ ! -d "$file" ] || file=$file/NOTES.md
   echo "The demo's agent is a script, and writes only this line." >>"$file"; "$ARCHY_PROGRAM" run submit ;;
esac
`

// The first lands in a project of its own, so that it moves no other's trunk.
var runs = []wire.NewRun{
	{Goal: "Serve the next tide from the API", Dir: "Work/harbour-board"},
	{Goal: "Translate the page into Portuguese", Dir: "Work/tides", Scope: []string{"README.md"}},
	{
		Goal: "Add the tides of other harbours, with a way to choose one and remember it between visits",
		Dir:  "Work/tides", Scope: []string{"src/storage.ts"},
	},
	{
		Goal: "Show the next high tide", Dir: "Work/tides", Route: "delivery", Scope: []string{"src"},
		Approve: []string{"product", "design", "plan", "build", "evaluate"},
	},
}

// startRuns starts real runs, whose agent is a script. They go on while the window opens.
func (d *Demo) startRuns(ctx context.Context) error {
	const agentEntry = "[[agent]]\nname = 'demo'\ntitle = 'Demo agent'\ncommand = ['sh', %q]\n"
	const settings = "[limits]\nattempts = 4\n\n[layout]\nagent = 'demo'\n\n[runs]\nreadable = ['~/.demo']\n"
	files := map[string]string{
		".demo/agent.sh": agentScript, ".demo/play.sh": scripted.Agent,
		"../archy/config/agents.toml": fmt.Sprintf(agentEntry, filepath.Join(d.home(), ".demo/agent.sh")),
		// A run that the owner starts in the demo must not reach a real agent either.
		"../archy/config/config.toml": settings,
	}
	for name, text := range scripted.Project {
		files["Work/tides/"+name], files["Work/harbour-board/"+name] = text, text
	}
	for name, text := range files {
		name = filepath.Join(d.home(), name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		} else if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			return err
		}
	}
	for _, run := range runs {
		run.Dir, run.Check, run.Agents = filepath.Join(d.home(), run.Dir), "test -s src/api.ts", []string{"demo"}
		if _, err := d.client.FirstCommit(ctx, run.Dir); wire.KindOf(err) == wire.Unavailable {
			return nil // Without Git the rest of the demo still works.
		} else if err != nil {
			return err
		}
		run.Prepare = new("")
		_, err := d.client.StartRun(ctx, run)
		if wire.KindOf(err) == wire.Unavailable {
			run.Unconfined = true // This machine has no sandbox, and the agent is only our script.
			_, err = d.client.StartRun(ctx, run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
