// Package skills carries the three agent skills, and installs them: one read-only folder for each
// version, and one link for each agent.
package skills

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	"archipelago-terminal/api/catalog"
	"archipelago-terminal/api/words"
	"archipelago-terminal/apps/manifest"
	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/internal/files/tree"
)

//go:embed archipelago archipelago-app archipelago-design
var sources embed.FS

// Names are the skills.
var Names = []string{"archipelago", "archipelago-app", "archipelago-design"}

// release is the line of Archipelago that the skills describe.
const release = "1.8"

// bundle returns every file of every skill, and the version, which is a digest of them.
var bundle = sync.OnceValues(func() (tree.Tree, string) {
	files, kit := tree.Embedded(sources, "."), webkit.Files()
	files["archipelago/references/commands.md"] = []byte(commandReference())
	files.Graft("archipelago-design/kit", kit)
	version := files.Digest()
	const versions = "skills %s\nsource %s\narchipelago %s\nmanifest %s\nkit %s"
	files["VERSION"] = fmt.Appendf(nil, versions, version, words.Version(), release, manifest.Revision, kit["VERSION"])
	return files, version
})

func commandReference() string {
	text := "# Every archy command\n\nGenerated from the catalog. " +
		"`archy commands --json` says which of them work on this machine, and --help gives each one's flags.\n"
	for _, c := range catalog.Commands() {
		text += fmt.Sprintf("\n## `archy %s`\n%s\n", c.Name, strings.TrimSpace(c.Summary+". "+c.Detail))
		for _, effect := range c.Effects() {
			text += fmt.Sprintf("- %s: %s\n", effect[0], effect[1])
		}
	}
	return text
}

// BuildPrompt asks an agent to turn a fresh starter into the owner's app.
func BuildPrompt(name, description string) string {
	return fmt.Sprintf("Use $archipelago-app and $archipelago-design. "+
		"This folder is a fresh starter for my app %q. Turn it into this:\n\n%s\n\n"+
		"Finish when `archy app check` passes. Do not install or publish it.", name, description)
}

// ContributePrompt asks an agent for a change to Archipelago itself.
func ContributePrompt(topic string) string {
	return "Use $archipelago. This folder is a worktree of Archipelago's source, on a branch of its own. " +
		"Read its AGENTS.md first. The change:\n\n" +
		topic + "\n\nDo not push, publish or deploy it."
}
