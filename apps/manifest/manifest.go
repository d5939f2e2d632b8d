// Package manifest judges an app's manifest as a node's parser, image policy and preflight do,
// and also catches what they let through. It reports every finding at once.
package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"archipelago-terminal/api/wire"

	"archipelago-terminal/internal/pattern"
)

// Revision is that of the node's parser whose rules these are.
const Revision = "b52214f7"

// File is a manifest's name in its app's folder.
const File = "manifest.yml"

// The limits on a manifest. Real ones have 3 KB, 6 levels and 200 values.
const (
	MaxBytes  = 256 << 10
	maxDepth  = 32
	maxValues = 20_000 // With every alias expanded.
)

// Manifest is one file and its verdict. The fields that could not be read are empty.
type Manifest struct {
	ID, Name, Version, Description string
	Findings                       []wire.AppFinding

	document yaml.Node
	app      value
}

// Read judges a manifest. folder is the name of the one that holds it, or "" if it stands alone.
func Read(text []byte, folder string) *Manifest {
	m := &Manifest{Findings: []wire.AppFinding{}}
	m.app = value{manifest: m}
	if root, ok := m.parse(text); ok {
		root.conform(schema)
		m.app = root.get("app")
	}
	if m.app.is(yaml.MappingNode) {
		m.ID = m.app.get("id").text()
		m.Name = m.app.get("name").text()
		m.Version = m.app.get("version").text()
		m.Description = m.app.get("description").text()
		checkIdentity(m.app, folder)
		for _, rules := range []func(value){
			checkContainer, checkImage, checkEnvironment, checkSecrets, checkResources, checkSecurity,
			checkPorts, checkVolumes, checkFiles, checkLaunch, checkHooks,
		} {
			rules(m.app)
		}
	}
	slices.SortStableFunc(m.Findings, func(a, b wire.AppFinding) int { return cmp.Compare(a.Line, b.Line) })
	return m
}

// Failures returns the findings that would stop the app.
func (m *Manifest) Failures() []wire.AppFinding {
	return slices.DeleteFunc(slices.Clone(m.Findings), func(f wire.AppFinding) bool { return f.Level != wire.Failure })
}

var syntaxLine = pattern.New(`line (\d+)`)

func (m *Manifest) parse(text []byte) (root value, ok bool) {
	root = value{manifest: m, line: 1}
	if len(text) > MaxBytes {
		root.fail(fmt.Sprintf("The manifest is over %d KiB.", MaxBytes>>10), "Put large content in the image instead.")
		return root, false
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	switch err := decoder.Decode(&m.document); {
	case errors.Is(err, io.EOF):
		root.get("app").fail("The manifest is empty.", "Begin it with `app:`. `archy app new` writes a whole one.")
	case err != nil:
		if found := syntaxLine().FindStringSubmatch(err.Error()); found != nil {
			root.line, _ = strconv.Atoi(found[1])
		}
		root.fail(
			"This is not YAML: "+strings.TrimPrefix(err.Error(), "yaml: ")+".",
			"Indent with spaces, and quote any value that holds a colon or begins with a bracket.",
		)
	case !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF):
		root.fail("The file holds more than one YAML document.", "Remove the second `---` and what follows it.")
	case !withinLimits(&m.document, 0, new(maxValues)):
		const tooLarge = "With its aliases expanded, the manifest has over %d values or %d levels."
		root.fail(fmt.Sprintf(tooLarge, maxValues, maxDepth), "Remove nested aliases, and flatten it.")
	default:
		return root.child("", m.document.Content[0], 1), true
	}
	return root, false
}

func withinLimits(node *yaml.Node, depth int, budget *int) bool {
	*budget--
	if *budget < 0 || depth > maxDepth {
		return false
	} else if node.Alias != nil {
		return withinLimits(node.Alias, depth+1, budget)
	}
	for _, child := range node.Content {
		if !withinLimits(child, depth+1, budget) {
			return false
		}
	}
	return true
}

// Image returns what the node pulls, or else the tag that it builds.
func (m *Manifest) Image() string {
	return cmp.Or(m.app.get("container", "image").text(), m.app.get("container", "build", "tag").text())
}

// Build returns the context and Dockerfile, or "" for an app that is pulled.
func (m *Manifest) Build() (context, dockerfile string) {
	build := m.app.get("container", "build")
	return build.get("context").text(), cmp.Or(build.get("dockerfile").text(), "Dockerfile")
}

// Icon returns the icon's path on the dashboard.
func (m *Manifest) Icon() string { return m.app.get("metadata", "icon").text() }

// ListedID returns the id under which a node lists the app.
func (m *Manifest) ListedID() string {
	return ListedAs(cmp.Or(m.app.get("container_name").text(), m.ID))
}

// HealthPath returns the path that an HTTP health check asks for.
func (m *Manifest) HealthPath() string {
	health := m.app.get("health_check")
	if health.get("type").text() != "http" {
		return "/"
	}
	return "/" + strings.TrimPrefix(health.get("path").text(), "/")
}

// Access lists what the app may reach, in words, for a person who is about to install it.
func (m *Manifest) Access() (facts []wire.Fact) {
	for _, port := range m.app.get("ports").items() {
		address := cmp.Or(port.get("bind").text(), "every address")
		auth := cmp.Or(port.get("auth").text(), "not set")
		opened := fmt.Sprintf("%s on %s, auth %s", port.get("host").text(), address, auth)
		facts = append(facts, wire.Fact{Label: "Port", Value: opened})
	}
	for _, volume := range m.app.get("volumes").items() {
		if source := volume.get("source").text(); source != "" {
			facts = append(facts, wire.Fact{Label: "Data", Value: source})
		}
	}
	for _, power := range slices.Concat(m.app.get("security", "capabilities").items(), m.app.get("devices").items()) {
		facts = append(facts, wire.Fact{Label: "Privilege", Value: power.text()})
	}
	if m.app.get("security", "network_policy").text() == "host" || m.app.get("container", "network").text() == "host" {
		const hostNetwork = "The node's own network, with all that listens on its loopback"
		facts = append(facts, wire.Fact{Label: "Privilege", Value: hostNetwork})
	}
	for _, step := range m.app.get("hooks", "post_install").items() {
		if source := step.get("copy_from_host", "src"); source.present() {
			facts = append(facts, wire.Fact{Label: "Copies in", Value: source.text()})
		}
	}
	for _, secret := range m.app.get("container", "secret_env").items() {
		facts = append(facts, wire.Fact{Label: "Secret", Value: secret.get("secret_file").text()})
	}
	return facts
}

// Staged returns the manifest as a node should have it: plain UTF-8 and, if it is built, with that context and tag.
func (m *Manifest) Staged(context, tag string) ([]byte, error) {
	if build := m.app.get("container", "build"); build.present() {
		build.get("context").node.SetString(context)
		build.get("tag").node.SetString(tag)
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&m.document), encoder.Close())
	return text.Bytes(), err
}
