package testrig

import (
	"encoding/json"
	"net/http"
)

// readying are the entries that an install goes through, one for each look. "running" comes well before ready.
var readying = []string{
	`{"state":"installing","install-progress":{"size":100,"downloaded":40,"phase":"pulling-image"}}`,
	`{"state":"running","health":"starting","ui-ready":false,"install-progress":null}`,
	`{"state":"running","health":"healthy","ui-ready":false}`,
	`{"state":"running","health":"healthy","ui-ready":true}`,
}

// packaging answers the calls that install and remove apps, and reports whether this was one. n.mu is held.
func (n *Node) packaging(w http.ResponseWriter, method string, params map[string]any) bool {
	id, _ := params["id"].(string)
	switch method {
	case "package.install":
		if n.packages[id] = readying; n.state.InstallEntries != nil {
			n.packages[id] = n.state.InstallEntries
		}
		nodeResult(w, map[string]string{"status": "installing"})
	case "package.uninstall":
		if n.packages[id] = []string{`{"state":"removing"}`, ""}; params["preserve_data"] != true && n.state.DeleteData != nil {
			n.state.DeleteData(id)
		}
		nodeResult(w, map[string]string{"status": "removing"})
	case "server.get-state":
		entries := map[string]json.RawMessage{}
		for id, coming := range n.packages {
			if coming[0] != "" {
				entries[id] = json.RawMessage(coming[0])
			}
			n.packages[id] = coming[min(1, len(coming)-1):]
		}
		nodeResult(w, map[string]any{"data": map[string]any{"package-data": entries}})
	default:
		return false
	}
	return true
}
