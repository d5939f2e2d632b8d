package runs

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/runs/attempt"
	"archipelago-terminal/runs/ledger"
)

// noteBytes bounds each part of a handoff note.
const noteBytes = 3000

//go:embed contract.md
var contractText string

var contractForm = sync.OnceValue(func() *template.Template {
	join := func(list []string) string { return strings.Join(list, ", ") }
	return template.Must(template.New("contract").Funcs(template.FuncMap{"join": join}).Parse(contractText))
})

// contract is an agent's prompt.
type contract struct {
	Run     ledger.Run
	Phase   ledger.Phase
	Job     attempt.Job
	Task    *wire.Task
	Earlier []string
	Changed string
}

func (c contract) Needs(field string) bool { return slices.Contains(c.Phase.Needs, field) }

func (c contract) write(task string) (string, error) {
	if i := slices.IndexFunc(c.Run.Tasks, func(t wire.Task) bool { return t.ID == task }); i >= 0 {
		c.Task = &c.Run.Tasks[i]
	}
	for _, checkpoint := range c.Run.Standing() {
		for _, evidence := range checkpoint.Evidence {
			if evidence.Kind == "document" {
				c.Earlier = append(c.Earlier, evidence.Path)
			}
		}
	}
	var text strings.Builder
	err := contractForm().Execute(&text, c)
	return text.String(), err
}

// handoffNote tells the next agent how an attempt ended. The contract adds the task and the state of the files.
func handoffNote(job attempt.Job, ended wire.Attempt, result *attempt.Result) string {
	parts := []string{fmt.Sprintf("Attempt %d ended as %s. %s", ended.Number, ended.Outcome, ended.Detail)}
	add := func(heading, text string) {
		text = strings.TrimSpace(agents.ScrubOutput(text))
		if text != "" {
			end := text[max(len(text)-noteBytes, 0):]
			parts = append(parts, heading+":\n"+strings.ToValidUTF8(end, ""))
		}
	}
	if result != nil {
		if result.Unprepared {
			add("The end of the prepare command's output", result.Output)
		} else {
			add("The end of the check's output", result.Output)
		}
		add("Its last messages, which nobody has verified", strings.Join(result.Messages, "\n"))
	}
	progress, err := attempt.ReadInside(job.Worktree, path.Join(job.Folder, attempt.ProgressFile))
	if err == nil && job.Agent != "" {
		add("Its notes", string(progress))
	}
	return strings.ReplaceAll(strings.Join(parts, "\n\n"), "\x00", "")
}
