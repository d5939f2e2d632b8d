package agents

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tomlfile"

	"archipelago-terminal/internal/pattern"
)

// Config is agents.toml, with what is built in.
type Config struct {
	Adapters []Adapter             // In the order that a handoff tries them.
	Prices   map[string]wire.Price // By model.
}

// PlainName matches what an agent or a named account may be called.
var PlainName = pattern.New(`^[a-z][a-z0-9_-]{0,31}$`)

// Adapter returns the agent of that name, or nil.
func (c Config) Adapter(name string) Adapter {
	for _, adapter := range c.Adapters {
		if adapter.Describe().Name == name {
			return adapter
		}
	}
	return nil
}

// Named returns an agent that is built in or that the owner has described.
func Named(dirs paths.Dirs, name string) (Adapter, error) {
	known, problem := LoadConfig(dirs)
	if adapter := known.Adapter(name); adapter != nil {
		return adapter, nil
	}
	if problem != nil {
		return nil, problem
	}
	return nil, wire.Errorf(wire.NotFound, "There is no agent %q. "+
		"`archy account list` shows them, and %s can describe another.", name, dirs.AgentsFile())
}

// LoadConfig returns the agents and prices that are in force. While the owner's file has a mistake they
// are its last good ones, or else what is built in, so the caller can carry on despite the error.
func LoadConfig(dirs paths.Dirs) (Config, error) {
	return tomlfile.Load(tomlfile.File{Path: dirs.AgentsFile(), Copies: dirs.LastGood()}, parseConfig)
}

// ReadConfig checks a file, which need not exist, without putting it in force.
func ReadConfig(path string) (Config, error) { return tomlfile.Read(path, parseConfig) }

func parseConfig(text []byte) (Config, error) {
	config := Config{Adapters: builtIn()}
	var file struct {
		Agent []*Custom
		Price map[string]wire.Price
	}
	if err := tomlfile.Decode(text, &file); err != nil {
		return config, err
	}
	for i, custom := range file.Agent {
		if err := config.addAgent(fmt.Sprint("agent.", i), custom); err != nil {
			return config, err
		}
	}
	for _, model := range slices.Sorted(maps.Keys(file.Price)) {
		if !file.Price[model].Usable() {
			return config, tomlfile.At("price."+model,
				"the price of %q needs input and output, each from 0 to %d", model, wire.MaxPrice)
		}
	}
	config.Prices = file.Price
	return config, nil
}

// addAgent checks the agent that the file describes at key.
func (c *Config) addAgent(key string, custom *Custom) error {
	switch {
	case !PlainName().MatchString(custom.Name):
		return tomlfile.At(key+".name", "the agent %q needs a name in small letters and digits", custom.Name)
	case c.Adapter(custom.Name) != nil:
		return tomlfile.At(key+".name", "there is already an agent %q; choose a new name", custom.Name)
	case len(custom.Command) == 0 || custom.Command[0] == "":
		return tomlfile.At(key+".command", `the agent %q needs a command, like ["agy", "--yes"]`, custom.Name)
	}
	for _, pattern := range custom.Patterns {
		limit, err := regexp.Compile(pattern)
		if err != nil {
			return tomlfile.At(key+".limit_patterns", "%v", err)
		}
		custom.limits = append(custom.limits, limit)
	}
	c.Adapters = append(c.Adapters, custom)
	return nil
}

// Custom is an agent that the owner has described. Its usage is unknown.
type Custom struct {
	Name, Title string
	Command     []string // {log} and {dir} are filled in.
	Prompt      []string // Added when there is one, for {prompt}.
	Login       []string // Folders in the home, of which a confined run gives it copies.
	Patterns    []string `toml:"limit_patterns"`
	limits      []*regexp.Regexp
}

// Describe implements Adapter.
func (c *Custom) Describe() Description {
	return Description{Name: c.Name, Title: cmp.Or(c.Title, c.Name), Program: c.Command[0]}
}

// Arguments implements Adapter.
func (c *Custom) Arguments(l Launch) []string {
	args := slices.Clone(c.Command[1:])
	if l.Prompt != "" && c.Prompt == nil {
		args = append(args, "{prompt}")
	} else if l.Prompt != "" {
		args = append(args, c.Prompt...)
	}
	fill := strings.NewReplacer(
		"{log}", l.Log, "{dir}", l.Dir, "{model}", l.Model, "{prompt}", l.Prompt, "{prompt_file}", l.PromptFile)
	for i := range args {
		args[i] = fill.Replace(args[i])
	}
	return args
}

// SessionCommand implements Adapter.
func (*Custom) SessionCommand(program, _ string, args []string) []string {
	return append([]string{program}, args...)
}

// PromptRoute implements Adapter. The agent's entry chooses between {prompt} and {prompt_file}.
func (*Custom) PromptRoute(paths.Dirs, string) PromptRoute { return PromptInArguments }

// Present implements Adapter.
func (*Custom) Present(string, []int) ([]string, Signal) { return nil, Signal{} }

// Count implements Adapter.
func (*Custom) Count([]byte, *LogContext, *Findings) bool { return true }

// Tell implements Adapter, for the diagnostics in {log}. The screen is never searched, so an agent
// that merely talks about quotas is not taken to be at its usage limit.
func (c *Custom) Tell(line []byte, s *Story) {
	if slices.ContainsFunc(c.limits, func(limit *regexp.Regexp) bool { return limit.Match(line) }) {
		s.limited(time.Now())
	}
}
