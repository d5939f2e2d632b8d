package testrig

import (
	"encoding/json"
	"net/http"
	"strings"
)

// NodeReply is an answer, byte for byte.
type NodeReply struct {
	Status int
	Body   string
}

var nodeResults = map[string]string{
	"container-list": `[{"id":"lnd","name":"lnd","state":"stopped","image":"","ports":[]},` +
		`{"id":"bitcoin","name":"bitcoin","state":"running"}]`,
	"container-logs":      `["\u001b[32mstarted\u001b[0m","synced \u001b]0;title\u0007to tip"]`,
	"package.start":       `{"status":"starting"}`,
	"package.stop":        `{"status":"stopping"}`,
	"package.restart":     `{"status":"restarting"}`,
	"system.get-hostname": `{"hostname":"harbour"}`,
	"server.set-name":     `{"name":"harbour","hostname":"harbour","hostname_updated":true,"hostname_error":null}`,
	"network.scan-wifi": `{"networks":[{"ssid":"Quay","signal":40,"security":"WPA2"},` +
		`{"ssid":"Café","signal":70,"security":""},{"ssid":"Quay","signal":55,"security":"WPA2"}]}`,
	"network.configure-wifi": `{"ok":true,"ssid":"Quay"}`,
	"network.configure-dns":  `{"ok":true}`,
	"update.check": `{"current_version":"1.8.1","update_available":true,` +
		`"update":{"version":"1.8.2","components":2}}`,
	"update.status":   `{"current_version":"1.8.1","rollback_available":true,"download_progress":null}`,
	"update.download": `{"total_bytes":9,"downloaded_bytes":9,"components_downloaded":2}`,
	"update.apply":    `{"applied":true,"restart_required":true}`,
	"update.rollback": `{"rolled_back":true,"restart_required":true}`,
}

// operate answers a signed-in call. n.mu is held.
func (n *Node) operate(w http.ResponseWriter, method string, params map[string]any) {
	n.params[method] = params
	if reply := n.state.Reply; reply != nil {
		w.WriteHeader(reply.Status)
		_, _ = w.Write([]byte(reply.Body))
	} else if result, known := nodeResults[method]; known {
		if n.updated && method == "update.status" {
			result = strings.Replace(result, "1.8.1", "1.8.2", 1)
		}
		if n.unscanned > 0 && method == "container-list" {
			result = "[]"
		}
		nodeResult(w, json.RawMessage(result))
		if method == "update.apply" {
			// The backend restarts itself. Its sessions survive that, and its state does not.
			n.updated = true
			n.restarting = 2
			n.unscanned = looksBeforeScan
		}
	} else if !n.packaging(w, method, params) {
		nodeError(w, -1, "Unknown method: "+method)
	}
}

// Params returns, as JSON, what the last signed-in call of a method carried.
func (n *Node) Params(method string) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	text, _ := json.Marshal(n.params[method])
	return string(text)
}
