package web

import "net/http"

// openRoutes need no token. A terminal's socket shows a grant instead.
func (g *gateway) openRoutes() map[string]endpoint {
	return map[string]endpoint{
		"GET /api/hello":                  reads(g.hello),
		"POST /api/sign-in":               takes(g.signIn),
		"POST /api/sign-out/late":         takes(g.finishSignOut),
		"GET /api/sessions/{id}/terminal": g.attach,
	}
}

// signedInRoutes are all the others.
func (g *gateway) signedInRoutes() map[string]endpoint {
	routes := map[string]endpoint{
		"POST /api/sign-out": takes(g.signOut),
		"GET /api/state":     reads(g.state),
		"GET /api/events":    g.streamEvents,
		"GET /api/usage":     reads(g.usage),
		"GET /api/accounts":  reads(g.accounts),
		"GET /api/folders":   reads(g.folder),
		"POST /api/folders":  takes(g.makeFolder),
		"POST /api/clone":    g.clone,
		"POST /api/consent":  takes(g.consent),
		"POST /api/carry-on": takes(g.resumePaused),

		"GET /api/notifications":       reads(g.notifications),
		"POST /api/notifications":      takes(g.setNotifications),
		"POST /api/notifications/test": takes(g.testNotifications),
		"POST /api/looking":            takes(g.looking),

		"POST /api/sessions":              takes(g.newSession),
		"POST /api/sessions/{id}/rename":  takes(g.rename),
		"POST /api/sessions/{id}/pin":     takes(g.pin),
		"POST /api/sessions/{id}/end":     takes(g.end),
		"POST /api/sessions/{id}/reopen":  takes(g.reopen),
		"POST /api/sessions/{id}/forget":  takes(g.forget),
		"POST /api/sessions/{id}/handoff": takes(g.handOff),
		"GET /api/sessions/{id}/history":  reads(g.history),
		"GET /api/sessions/{id}/screen":   reads(g.screen),
		"GET /api/sessions/{id}/panes":    reads(g.panes),
		"POST /api/sessions/{id}/panes":   takes(g.changePanes),
		"POST /api/sessions/{id}/grant":   takes(g.issueGrant),

		"POST /api/agents":               takesProse(g.startAgent),
		"POST /api/asks/{id}/answer":     takesProse(g.answerAsk),
		"POST /api/sessions/{id}/say":    takesProse(g.say),
		"POST /api/sessions/{id}/stop":   takes(g.stopTurn),
		"GET /api/sessions/{id}/draft":   reads(g.draft),
		"POST /api/sessions/{id}/draft":  takesProse(g.setDraft),
		"GET /api/sessions/{id}/phrases": reads(g.phrases),
		"POST /api/snippets":             takes(g.setSnippet),

		"POST /api/sessions/{id}/undo/preview":   takes(g.previewUndo),
		"POST /api/sessions/{id}/undo":           takes(g.undo),
		"POST /api/sessions/{id}/commit/preview": takes(g.previewCommit),
		"POST /api/sessions/{id}/commit":         takes(g.commit),

		"GET /api/sessions/{id}/files":    reads(g.files),
		"GET /api/sessions/{id}/file":     reads(g.viewFile),
		"GET /api/sessions/{id}/download": g.download,
		"POST /api/sessions/{id}/upload":  g.upload,

		"GET /api/runs":                reads(g.listRuns),
		"POST /api/runs":               takesProse(g.startRun),
		"GET /api/runs/{id}":           reads(g.review),
		"GET /api/runs/{id}/evidence":  reads(g.evidence),
		"POST /api/runs/{id}/shown":    takes(g.markShown),
		"POST /api/runs/{id}/decision": takes(g.decide),
		"POST /api/runs/{id}/action":   takesProse(g.actOnRun),
		"GET /api/project":             reads(g.project),
		"POST /api/project/commit":     takes(g.firstCommit),

		"GET /api/apps":          reads(g.listApps),
		"POST /api/apps/check":   takes(g.checkApp),
		"POST /api/apps/preview": takes(g.startPreview),
		"POST /api/apps/stop":    takes(g.stopPreview),
		"GET /api/previews":      reads(g.listPreviews),
		"POST /api/previews":     takes(g.openPreview),
	}
	// A session and a run both have a conversation, and a change that takes comments.
	for _, subject := range []string{" /api/sessions/{id}/", " /api/runs/{id}/"} {
		routes["GET"+subject+"chat"] = reads(g.chat)
		routes["GET"+subject+"change"] = reads(g.change)
		routes["GET"+subject+"diff"] = reads(g.diff)
		routes["GET"+subject+"image"] = reads(g.changedImage)
		routes["GET"+subject+"comments"] = reads(g.comments)
		routes["POST"+subject+"comments"] = takes(g.addComment)
		routes["POST"+subject+"comments/edit"] = takes(g.editComment)
		routes["POST"+subject+"comments/remove"] = takes(g.removeComment)
		routes["POST"+subject+"comments/send"] = takes(g.sendComments)
	}
	return routes
}

func (g *gateway) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", g.servePage)
	for route, serve := range g.openRoutes() {
		mux.Handle(route, g.open(serve))
	}
	for route, serve := range g.signedInRoutes() {
		mux.Handle(route, g.signedIn(serve))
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
