package web

import (
	"net/http"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

func (g *gateway) routes() http.Handler {
	mux := http.NewServeMux()
	for route, handler := range map[string]http.HandlerFunc{
		"GET /":                           g.servePage,
		"GET /api/hello":                  open(g, g.hello),
		"POST /api/sign-in":               open(g, g.signIn),
		"POST /api/sign-out":              signedIn(g, g.signOut),
		"GET /api/state":                  signedIn(g, g.state),
		"GET /api/usage":                  signedIn(g, g.usage),
		"POST /api/sessions":              signedIn(g, g.newSession),
		"POST /api/sessions/{id}/rename":  signedIn(g, g.rename),
		"POST /api/sessions/{id}/end":     signedIn(g, g.end),
		"POST /api/sessions/{id}/reopen":  signedIn(g, g.reopen),
		"GET /api/sessions/{id}/history":  signedIn(g, g.history),
		"GET /api/sessions/{id}/panes":    signedIn(g, g.panes),
		"POST /api/sessions/{id}/grant":   signedIn(g, g.issueGrant),
		"GET /api/sessions/{id}/terminal": g.attach,
		"GET /api/runs/{id}":              signedIn(g, g.review),
		"POST /api/runs/{id}/shown":       signedIn(g, g.actOnRun(wire.RunShown)),
		"POST /api/runs/{id}/decision":    signedIn(g, g.actOnRun(wire.DecideRun)),
		"GET /api/previews":               signedIn(g, g.listPreviews),
		"POST /api/previews":              signedIn(g, g.openPreview),
	} {
		mux.Handle(route, handler)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy":      "default-src 'none'; frame-ancestors 'none'",
			"X-Content-Type-Options":       "nosniff",
			"Referrer-Policy":              "same-origin",
			"Cross-Origin-Opener-Policy":   "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin",
			"Cache-Control":                "no-store",
		} {
			w.Header().Set(name, value)
		}
		mux.ServeHTTP(w, r)
	})
}

// listedSession adds the words that the window uses too.
type listedSession struct {
	wire.Session
	Place     string      `json:"place"`
	Used      string      `json:"used"`
	LastUsed  int64       `json:"last_used"` // In Unix milliseconds.
	Badge     words.Badge `json:"badge"`
	Doing     string      `json:"doing"`
	NeedsYou  bool        `json:"needs_you"`
	Resumable bool        `json:"resumable"` // It has a conversation that no agent is running.
}

func (g *gateway) state(c call, _ struct{}) (any, error) {
	node, err := g.helper.Node(c.Context())
	if err != nil {
		return nil, err
	}
	sessions, err := g.helper.Sessions(c.Context())
	if err != nil {
		return nil, err
	}
	listed := []listedSession{}
	for _, s := range sessions {
		listed = append(listed, listedSession{
			Session:   s,
			Place:     words.Path(s.Workspace, node.Home),
			Used:      words.Ago(s.LastUsed(), time.Now()),
			LastUsed:  s.LastUsed().UnixMilli(),
			Badge:     words.SessionRowBadge(s),
			Doing:     words.SessionDoing(s, time.Now()),
			NeedsYou:  s.NeedsOwner(),
			Resumable: s.Resumable(),
		})
	}
	runs, err := g.helper.Runs(c.Context(), 0)
	waiting := []wire.RunSummary{}
	for _, run := range runs.Runs {
		if run.NeedsYou {
			waiting = append(waiting, run)
		}
	}
	return map[string]any{"name": node.Name, "sessions": listed, "runs": waiting}, err
}

type gauge struct {
	Name    string   `json:"name"`
	Percent *float64 `json:"percent"` // Nil if unknown.
	Detail  string   `json:"detail"`
}

func (g *gateway) usage(c call, _ struct{}) (any, error) {
	usage, err := g.helper.Usage(c.Context(), wire.UsageRequest{Range: "day"})
	gauges := []gauge{}
	for _, account := range usage.Accounts {
		for _, w := range account.Windows {
			title := account.Title + ", " + words.WindowName(w)
			gauges = append(gauges, gauge{title, &w.Percent, words.Pace(w, time.Now())})
		}
		if len(account.Windows) == 0 && account.Installed {
			gauges = append(gauges, gauge{account.Title, nil, "It has not said how much is left."})
		}
	}
	return map[string]any{"verdict": usage.Verdict, "gauges": gauges}, err
}

// change holds what any change to a session may need. Repeating a request id does nothing more.
type change struct {
	RequestID           string `json:"request_id"`
	Name, Dir           string
	Force, Conversation bool
}

func (g *gateway) newSession(c call, wanted change) (any, error) {
	request := wire.NewSession{RequestID: wanted.RequestID, Name: wanted.Name, Dir: wanted.Dir}
	return g.helper.Create(c.Context(), request)
}

func (g *gateway) rename(c call, wanted change) (any, error) {
	return struct{}{}, g.helper.Rename(c.Context(), c.PathValue("id"), wanted.Name)
}

func (g *gateway) end(c call, wanted change) (any, error) {
	return struct{}{}, g.helper.End(c.Context(), c.PathValue("id"), wanted.RequestID, wanted.Force)
}

func (g *gateway) reopen(c call, wanted change) (any, error) {
	if wanted.Conversation {
		return g.helper.ResumeConversation(c.Context(), c.PathValue("id"))
	}
	return g.helper.Reopen(c.Context(), c.PathValue("id"), "")
}

func (g *gateway) panes(c call, _ struct{}) (any, error) {
	return g.helper.Panes(c.Context(), c.PathValue("id"))
}

func (g *gateway) history(c call, _ struct{}) (any, error) {
	return g.helper.Capture(c.Context(), c.PathValue("id"))
}
