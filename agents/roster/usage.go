package roster

import (
	"cmp"
	"os"
	"time"

	"archipelago-terminal/agents/usage"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/platform/machine"
)

// Usage reports what every account has used in a range of time.
func (r *Roster) Usage(request wire.UsageRequest) (report wire.Usage, err error) {
	report.Range = cmp.Or(request.Range, "all")
	// Not time.Local, which stays as it was when the helper started.
	zoneName := cmp.Or(request.Zone, os.Getenv("TZ"))
	if zoneName == "" {
		zoneName = machine.Timezone()
	}
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return report, wire.Errorf(wire.Invalid, "The time zone is unknown (%v). "+
			"Set TZ to a name like Europe/Lisbon.", err)
	}
	since, err := usage.Start(report.Range, time.Now().In(zone))
	if err != nil {
		return report, err
	}
	for agent, home := range request.Homes {
		r.remember(agent, home)
	}
	config, problem := r.config()
	if problem != nil {
		report.Problem = problem.Error()
	}
	report.Accounts, err = r.Accounts()
	if err != nil {
		return report, err
	}
	signedOut := r.knownSignedOut
	if request.SignIns {
		signedOut = r.SignedOut
	}
	for i, account := range report.Accounts {
		report.Accounts[i].SignedOut = signedOut(account)
	}
	sessionOf := map[string]string{}
	r.mu.Lock()
	for _, agent := range r.processes {
		if agent.Conversation != "" {
			sessionOf[agent.Conversation] = r.Sessions.Name(agent.Session)
		}
	}
	r.mu.Unlock()
	report.Verdict = words.Verdict(report.Accounts, time.Now())
	err = r.index.Report(&report, since, r.priceBook(config), sessionOf)
	return report, err
}
