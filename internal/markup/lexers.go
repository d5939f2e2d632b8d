package markup

import (
	"archive/zip"
	_ "embed"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// lexerArchive holds the rules of the common languages, from chroma. Its own package of
// lexers reads all of them while a program starts, and archy starts for every pane and hook.
//
//go:generate go run generate.go
//go:embed lexers.zip
var lexerArchive string

// registry reads each language's name at first use. Its rules are read when it is itself first used.
var registry = sync.OnceValue(func() *chroma.LexerRegistry {
	archive, err := zip.NewReader(strings.NewReader(lexerArchive), int64(len(lexerArchive)))
	if err != nil {
		panic("lexers.zip: " + err.Error())
	}
	lexers := chroma.NewLexerRegistry()
	for _, file := range archive.File {
		stored := chroma.MustNewXMLLexer(archive, file.Name)
		rules := func() chroma.Rules { return guarded(stored.MustRules()) }
		lexers.Register(chroma.MustNewLexer(stored.Config(), rules))
	}
	return lexers
})

// lexersByName has each language under its names, and under its files' patterns, such as "*.go".
// The registry's own search takes milliseconds for each file.
var lexersByName = sync.OnceValue(func() map[string]chroma.Lexer {
	named := map[string]chroma.Lexer{"console": registry().Get("bash")}
	for _, lexer := range registry().Lexers {
		config := lexer.Config()
		for _, name := range slices.Concat([]string{config.Name}, config.Aliases, config.Filenames) {
			if key := strings.ToLower(name); named[key] == nil {
				named[key] = lexer
			}
		}
	}
	return named
})

// lexerFor returns the lexer for a language's name or a file's, or nil.
func lexerFor(language string) chroma.Lexer {
	if language == "" {
		return nil
	}
	name := strings.ToLower(path.Base(language))
	extension := path.Ext(name)
	for _, key := range []string{name, "*." + name, "*" + extension, strings.TrimSuffix(name, extension) + ".*"} {
		if lexer := lexersByName()[key]; lexer != nil {
			return lexer
		}
	}
	return nil
}

// guarded makes every rule check that the lexer is still moving.
func guarded(rules chroma.Rules) chroma.Rules {
	rules = rules.Clone()
	for _, state := range rules {
		for i, rule := range state {
			switch rule.Mutator.(type) {
			case chroma.LexerMutator:
				// It stands for other rules, which are guarded where they are defined.
			case nil:
				state[i].Mutator = chroma.MutatorFunc(stopIfStuck)
			default:
				state[i].Mutator = chroma.Mutators(rule.Mutator, chroma.MutatorFunc(stopIfStuck))
			}
		}
	}
	return rules
}

// progress is where a lexer last was, and how many rules have matched there.
type progress struct{ position, matches int }

// stopIfStuck ends a lexer whose rules match nothing, over and over. It would otherwise never yield a token.
func stopIfStuck(state *chroma.LexerState) error {
	const maxEmptyMatches = 100
	last, _ := state.Get(progress{}).(progress)
	if last.position != state.Pos {
		last = progress{position: state.Pos}
	}
	last.matches++
	if last.matches > maxEmptyMatches {
		return errors.New("the lexer is stuck")
	}
	state.Set(progress{}, last)
	return nil
}
