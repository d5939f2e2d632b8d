package dashboards

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/gui/kit"
)

// plan is what a run is bound by: its criteria, tasks, scope and policy.
type plan struct {
	RunServices
	root                   *fyne.Container
	criteria, tasks, terms *part
	policy                 *kit.Label
	approval               *fyne.Container
	change                 *kit.Button
}

func newPlan(services RunServices) *plan {
	p := &plan{
		RunServices: services,
		criteria:    newPart(0),
		tasks:       newPart(0),
		terms:       newPart(0),
		policy:      kit.NewParagraph("", kit.Body),
	}
	p.change = kit.NewButton("Choose phases", kit.IconSetup, kit.Standard, services.Policy)
	p.approval = kit.Section("Automatic approval", p.policy, p.change)
	p.root = kit.Column(16, p.criteria.view, p.tasks.view, p.terms.view, p.approval)
	return p
}

func (p *plan) view() fyne.CanvasObject { return p.root }

func (p *plan) show(run wire.Run, _ bool) {
	judged, _ := newest(run, func(c wire.Checkpoint) bool { return !c.Stale && c.Submission.Results != nil })
	p.criteria.show([]any{run.Criteria, judged.Digest}, func() []fyne.CanvasObject {
		return section("Criteria", p.criterionRows(run.Criteria, judged)...)
	})
	p.tasks.show(run.Tasks, func() []fyne.CanvasObject { return section("Tasks", taskRows(run.Tasks)...) })
	p.terms.show(run.Charter, func() []fyne.CanvasObject { return section("Terms", termRows(run.Charter)...) })
	p.policy.SetText(words.Policy(run.Policy))
	kit.SetVisible(p.approval, run.Route != "task" && len(run.Charter.Agents) > 0)
	kit.SetVisible(p.change, run.State.Open())
}

func termRows(c wire.Charter) []fyne.CanvasObject {
	fact := func(name, value string) fyne.CanvasObject {
		return kit.Labelled(name, kit.NewListing(cmp.Or(value, "None"), kit.Code))
	}
	scope := strings.Join(c.Scope, "\n")
	if scope == "." {
		scope = "The whole repository"
	}
	return []fyne.CanvasObject{
		fact("Scope", scope), fact("Prepare", c.Prepare), fact("Check", c.Check),
		fact("Agents, in turn", strings.Join(c.Chain(), ", ")), fact("Trunk", c.Trunk),
	}
}

func (p *plan) criterionRows(criteria []wire.Criterion, judged wire.Checkpoint) (rows []fyne.CanvasObject) {
	for _, c := range criteria {
		i := slices.IndexFunc(judged.Submission.Results, func(a wire.Assessment) bool { return a.ID == c.ID })
		if i < 0 {
			rows = append(rows, entry(c.ID+": "+c.Text, words.Badge{Text: "Not judged"}))
			continue
		}
		a := judged.Submission.Results[i]
		row := kit.Column(8, entry(c.ID+": "+c.Text, words.ResultBadge(a.Result), a.Text))
		for _, evidence := range judged.Evidence {
			if evidence.Path == path.Clean(a.Evidence) {
				row.Add(p.fileButton(evidence.Name, evidence))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// taskRows draws the task graph, and then says what each task may write.
func taskRows(tasks []wire.Task) (rows []fyne.CanvasObject) {
	var boxes []box
	for _, task := range tasks {
		state := strings.TrimSuffix(task.ID+", "+task.State, ", ")
		b := box{id: task.ID, name: task.Title, state: state, tone: looks[task.State].tone}
		for _, later := range tasks {
			if slices.Contains(later.Needs, task.ID) {
				b.leads = append(b.leads, later.ID)
			}
		}
		boxes = append(boxes, b)

		criteria := cmp.Or(strings.Join(task.Criteria, ", "), "no criterion")
		detail := "Writes " + strings.Join(task.Paths, ", ") + ". Serves " + criteria + "."
		rows = append(rows, entry(task.ID+": "+task.Title, words.Badge{}, detail))
	}
	if rows == nil {
		return nil
	}
	return append([]fyne.CanvasObject{diagram(boxes)}, rows...)
}
