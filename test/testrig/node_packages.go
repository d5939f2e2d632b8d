package testrig

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// looksBeforeScan is how many requests for the state find it empty after a restart. A real node
// takes 3 seconds; counting requests keeps a test the same on a slow machine.
const looksBeforeScan = 2

// nodeContainer is an installed app.
type nodeContainer struct {
	appID, image string
	hasHealth    bool
	hasPage      bool
	// coming are the entries that the next looks will see, before the settled one.
	coming  []string
	leaving bool // The container is gone once coming is empty.
}

// nodeManifest is what the backend's behaviour depends on.
type nodeManifest struct {
	ContainerName string                          `yaml:"container_name"`
	Health        struct{ Type, Endpoint string } `yaml:"health_check"`
	Interfaces    struct{ Main *struct{ Type string } }
}

// AddContainer starts a container, as an earlier install did.
func (n *Node) AddContainer(name, image string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.containers[name] = &nodeContainer{appID: name, image: image}
}

// Image returns what a container runs, or "" if there is none of that name.
func (n *Node) Image(name string) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if container := n.containers[name]; container != nil {
		return container.image
	}
	return ""
}

// packaging answers the calls that install and remove apps, and reports whether this was one.
// n.mu is held.
func (n *Node) packaging(w http.ResponseWriter, method string, params map[string]any) bool {
	id, _ := params["id"].(string)
	switch method {
	case "package.install":
		image, _ := params["dockerImage"].(string)
		n.install(id, image)
		nodeResult(w, map[string]string{"status": "installing"})
	case "package.uninstall":
		n.uninstall(id, params["preserve_data"] == true)
		nodeResult(w, map[string]string{"status": "removing"})
	case "server.get-state":
		nodeResult(w, map[string]any{"data": n.look()})
	default:
		return false
	}
	return true
}

func (n *Node) install(id, image string) {
	var file struct{ App nodeManifest }
	text, _ := os.ReadFile(filepath.Join(n.state.Root, "opt/archipelago/apps", id, "manifest.yml"))
	_ = yaml.Unmarshal(text, &file) // Without a manifest, the node makes a bare container.
	app := file.App

	name := cmp.Or(app.ContainerName, id)
	if n.containers[name] != nil {
		return // A new image does not restart a running container.
	}
	container := &nodeContainer{appID: id, image: cmp.Or(n.state.OtherImage, image)}
	probed := app.Health.Type == "http" || app.Health.Type == "cmd"
	container.hasHealth = probed && app.Health.Endpoint != ""
	if main := app.Interfaces.Main; main != nil {
		container.hasPage = cmp.Or(main.Type, "ui") == "ui" && !n.state.PageMissing
	}
	container.coming = []string{
		`{"state":"installing","install-progress":{"size":100,"downloaded":40,"phase":"pulling-image"}}`,
	}
	if container.hasHealth {
		container.coming = append(container.coming, container.entry("starting", false))
	}
	container.coming = append(container.coming, container.entry("healthy", false))
	container.coming = append(container.coming, n.state.InstallEntries...)
	n.containers[name] = container
}

// uninstall needs no manifest, and chooses the folder to delete by the id alone.
func (n *Node) uninstall(id string, keepData bool) {
	for name, container := range n.containers {
		if container.appID != id && name != id && name != "archy-"+id {
			continue
		}
		// Only an entry under this very id shows that it is being removed.
		container.coming = []string{container.entry("healthy", container.hasPage)}
		if strings.TrimPrefix(name, "archy-") == id {
			container.coming = []string{`{"state":"removing"}`}
		}
		container.leaving = !n.state.FailUninstall
	}
	if !keepData && !n.state.FailUninstall && n.state.Root != "" {
		os.RemoveAll(filepath.Join(n.state.Root, "var/lib/archipelago", id))
	}
}

// look returns the state, and moves each app one step on.
func (n *Node) look() map[string]any {
	if n.state.Root != "" && os.Remove(filepath.Join(n.state.Root, NodeRestartMark)) == nil {
		n.unscanned = looksBeforeScan
	}
	scanned := n.unscanned == 0
	entries := map[string]json.RawMessage{}
	if scanned {
		entries = n.scan()
	} else {
		n.unscanned--
	}
	return map[string]any{
		"package-data": entries,
		"server-info":  map[string]any{"status-info": map[string]bool{"containers-scanned": scanned}},
	}
}

func (n *Node) scan() map[string]json.RawMessage {
	const bitcoin = `{"state":"running","health":"healthy","installed":{},"manifest":{"title":"Bitcoin Knots"}}`
	entries := map[string]json.RawMessage{"bitcoin": json.RawMessage(bitcoin)}
	for name, container := range n.containers {
		if container.leaving && len(container.coming) == 0 {
			delete(n.containers, name)
			continue
		}
		entry := container.entry("healthy", container.hasPage)
		if len(container.coming) > 0 {
			entry = container.coming[0]
			container.coming = slices.Delete(container.coming, 0, 1)
		}
		// An install's own entry is under the id that it was given. The scan's is under the name.
		switch {
		case strings.Contains(entry, `"installing"`):
			entries[container.appID] = json.RawMessage(entry)
		case !strings.HasSuffix(name, "-ui"):
			entries[strings.TrimPrefix(name, "archy-")] = json.RawMessage(entry)
		}
	}
	return entries
}

// entry describes a running container. Its version is the tag of the image that it runs.
func (c *nodeContainer) entry(health string, pageReady bool) string {
	entry := map[string]any{
		"state":     "running",
		"ui-ready":  pageReady,
		"installed": map[string]string{"status": "running"},
		"manifest":  map[string]string{"version": c.image[strings.LastIndexByte(c.image, ':')+1:]},
	}
	if c.hasHealth {
		entry["health"] = health
	}
	text, _ := json.Marshal(entry)
	return string(text)
}
