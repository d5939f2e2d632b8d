package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/paths"
	"archipelago-terminal/internal/tomlfile"
)

// Config is agents.toml, with what is built in.
type Config struct {
	Adapters []Adapter // In the order that a handoff tries them.
	Prices   map[string]Price
}

// Price is in US dollars for a million tokens. A cache price that is left out is Input's.
type Price struct {
	Input, Output *float64
	CachedInput   *float64 `toml:"cached_input"`
	CacheWrite    *float64 `toml:"cache_write"`
}

// usable refuses a price that would count something as free by leaving it out, or that JSON could not carry.
func (p Price) usable() bool {
	return p.Input != nil && p.Output != nil && !slices.ContainsFunc([]*float64{p.Input, p.Output, p.CachedInput, p.CacheWrite},
		func(price *float64) bool {
			return price != nil && (*price < 0 || math.IsNaN(*price) || math.IsInf(*price, 0))
		})
}

// Of returns what tokens cost.
func (p Price) Of(t wire.Tokens) float64 {
	cost := func(tokens int64, price *float64) float64 { return float64(tokens) / 1e6 * *cmp.Or(price, p.Input) }
	return cost(t.Input-t.CachedInput-t.CacheWrite, p.Input) + cost(t.CachedInput, p.CachedInput) + cost(t.CacheWrite, p.CacheWrite) + cost(t.Output, p.Output)
}

var listPrices = map[string]Price{
	"gpt-5":             {new(1.25), new(10.0), new(0.125), nil},
	"gpt-5-codex":       {new(1.25), new(10.0), new(0.125), nil},
	"claude-opus-4-5":   {new(5.0), new(25.0), new(0.5), new(6.25)},
	"claude-sonnet-4-5": {new(3.0), new(15.0), new(0.3), new(3.75)},
	"claude-haiku-4-5":  {new(1.0), new(5.0), new(0.1), new(1.25)},
}

var (
	// PlainName is what an agent or a login may be called.
	PlainName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`)
	dated     = regexp.MustCompile(`-\d{8}$`)
)

// PriceOf finds a model's price, with or without the date that may end its name.
func (c Config) PriceOf(model string) (Price, bool) {
	price, found := c.Prices[model]
	if !found {
		price, found = c.Prices[dated.ReplaceAllString(model, "")]
	}
	return price, found
}

// Adapter returns the agent of that name, or nil.
func (c Config) Adapter(name string) Adapter {
	if i := slices.IndexFunc(c.Adapters, func(a Adapter) bool { return a.Describe().Name == name }); i >= 0 {
		return c.Adapters[i]
	}
	return nil
}

// Named returns an agent that is built in or that the owner has described.
func Named(dirs paths.Dirs, name string) (Adapter, error) {
	known, problem := ReadConfig(dirs.AgentsFile())
	if adapter := known.Adapter(name); adapter != nil {
		return adapter, nil
	}
	return nil, cmp.Or(problem, wire.Errorf(wire.NotFound, "There is no agent %q. `archy account list` shows them, and %s can describe another.", name, dirs.AgentsFile()))
}

// ReadConfig reads the owner's file, which need not exist. With an error it returns what is built in.
func ReadConfig(path string) (Config, error) {
	config := Config{Adapters: []Adapter{codexAdapter{}, claudeAdapter{}}, Prices: maps.Clone(listPrices)}
	var file struct {
		Agent []*Custom
		Price map[string]Price
	}
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	} else if err == nil {
		err = tomlfile.Decode(stored, &file)
	}
	extended := config
	for _, custom := range file.Agent {
		if !PlainName.MatchString(custom.Name) || extended.Adapter(custom.Name) != nil || len(custom.Command) == 0 {
			err = cmp.Or(err, fmt.Errorf("the agent %q needs a new name in small letters, and a command", custom.Name))
		}
		for _, pattern := range custom.Patterns {
			limit, patternErr := regexp.Compile(pattern)
			custom.limits, err = append(custom.limits, limit), cmp.Or(err, patternErr)
		}
		extended.Adapters = append(extended.Adapters, custom)
	}
	for model, price := range file.Price {
		if !price.usable() {
			err = cmp.Or(err, fmt.Errorf("the price of %q needs input and output, as numbers from 0 up and without quotes", model))
		}
	}
	if err != nil {
		return config, wire.Errorf(wire.Invalid, "%s: %v. It does not apply until it is mended.", path, err)
	}
	maps.Copy(extended.Prices, file.Price)
	return extended, nil
}

// Custom is an agent that the owner has described. Its usage is unknown.
type Custom struct {
	Name, Title string
	Command     []string // {log} and {dir} are filled in.
	Prompt      []string // Added when there is one, for {prompt}.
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
	for i := range args {
		args[i] = strings.NewReplacer("{log}", l.Log, "{dir}", l.Dir, "{prompt}", l.Prompt).Replace(args[i])
	}
	return args
}

// Present implements Adapter.
func (*Custom) Present(string, []int) ([]string, Signal) { return nil, Signal{} }

// Count implements Adapter.
func (*Custom) Count([]byte, *LogContext, *Findings) bool { return true }

// Tell implements Adapter, for the diagnostics in {log}. The screen is never matched, so talk of quotas is no limit.
func (c *Custom) Tell(line []byte, s *Story) {
	if slices.ContainsFunc(c.limits, func(limit *regexp.Regexp) bool { return limit.Match(line) }) {
		s.limited(time.Now())
	}
}
