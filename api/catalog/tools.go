package catalog

// Tool is a program that the package depends on.
type Tool struct {
	Package string   // In Debian 13.
	Names   []string // Its usual name first, and then Debian's.
}

// Tools are the shell's companions.
var Tools = []Tool{
	{"starship", []string{"starship"}}, {"fzf", []string{"fzf"}}, {"zoxide", []string{"zoxide"}},
	{"ripgrep", []string{"rg"}}, {"fd-find", []string{"fd", "fdfind"}},
	{"bat", []string{"bat", "batcat"}}, {"eza", []string{"eza"}},
	{"jq", []string{"jq"}}, {"less", []string{"less"}}, {"man-db", []string{"man"}}, {"tealdeer", []string{"tldr"}},
	{"btop", []string{"btop"}}, {"fastfetch", []string{"fastfetch"}},
	{"git", []string{"git"}}, {"lazygit", []string{"lazygit"}},
	{"nano", []string{"nano"}}, {"neovim", []string{"nvim"}},
}

// Starter is a first thing to ask an agent.
type Starter struct{ Name, Title, Prompt string }

// Starters are offered at the end of setup.
var Starters = []Starter{
	{
		"system", "Explain this machine",
		"Run \"archy doctor\" and \"archy system status\", and explain this machine to me in plain words. " +
			"Change nothing.",
	},
	{
		"app", "Build a small app",
		"Help me build a small Archipelago app in a new folder of this workspace, " +
			"with the archipelago-app skill if you have it. First ask me what it should do.",
	},
	{"design", "Design a page", "Design a start page for my home server as one HTML file: " +
		"dark glass cards, white text and a little orange. Use the archipelago-design skill if you have it."},
}
