package client

import (
	"context"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/platform/accounts"
)

// journalPatience keeps a broken owner service from holding up the report on it.
const journalPatience = 10 * time.Second

// DiagnosisReport returns the text that StartDiagnosis is to hand over, with secrets removed.
// With no findings, the helper makes the doctor's checks itself.
func (c *Client) DiagnosisReport(ctx context.Context, owner *Owner, findings []wire.Finding) (string, error) {
	request := wire.ReportRequest{Findings: findings}
	if accounts.Shared() && owner != nil {
		bounded, cancel := context.WithTimeout(ctx, journalPatience)
		defer cancel()
		var err error
		request.Journal, err = Perform[[]string](bounded, owner, "logs", "archy")
		if err != nil {
			request.Journal = []string{"It could not be read. " + err.Error()}
		}
	}
	return decode[string](c.call(ctx, repeatable, "DiagnosisReport", encode(request)))
}

// StartDiagnosis starts the chosen agent on a report, with the system skill.
func (c *Client) StartDiagnosis(ctx context.Context, request wire.Diagnosis) (wire.Session, error) {
	return decode[wire.Session](c.call(ctx, onlyOnce, "StartDiagnosis", encode(request)))
}
