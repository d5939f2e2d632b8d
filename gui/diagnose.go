package gui

import (
	"context"

	"fyne.io/fyne/v2"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/gui/kit"
)

// askDiagnosis shows the report, and hands exactly that text to the agent.
func (w *window) askDiagnosis() {
	problem := kit.NewSentenceField("What is wrong? (optional)")
	text := kit.NewListing("Running the doctor…", kit.Code)
	body := []fyne.CanvasObject{
		problem,
		kit.NewParagraph("The agent sends this report to its provider. What looks like a secret has been removed.",
			kit.Body),
		kit.Inset(text),
	}
	var report string
	form := w.showForm("Diagnose", "Ask the agent", nil, body, func(done func(error)) {
		grid := w.terminal.console.Terminal.GridSize()
		wanted := wire.Diagnosis{Problem: problem.Text, Report: report, Cols: grid.X, Rows: grid.Y}
		request(func(ctx context.Context) (wire.Session, error) { return w.client.StartDiagnosis(ctx, wanted) },
			func(session wire.Session, err error) {
				done(err)
				if err == nil && !w.locked() {
					w.terminal.resume(session.ID)
				}
			})
	})
	form.submit.SetDisabled(true)
	request(func(ctx context.Context) (string, error) { return w.client.DiagnosisReport(ctx, w.options.Owner, nil) },
		func(answer string, err error) {
			form.problem.SetError(err)
			if err != nil {
				text.SetText("There is no report.")
				return
			}
			report = answer
			text.SetText(report)
			form.submit.SetDisabled(false)
		})
}
