//go:build ignore

// This program writes lexers.zip, from the version of chroma that go.mod names.
package main

import (
	"archive/zip"
	"bytes"
	"log"
	"os"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

const languages = `bash c c++ c# css diff docker go html ini java javascript json kotlin lua makefile nginx nix
	php python react ruby rust scss sql swift systemd toml typescript vue xml yaml zig`

func main() {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range strings.Fields(languages) {
		if err := add(archive, name); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
	if err := archive.Close(); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("lexers.zip", packed.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

func add(archive *zip.Writer, name string) error {
	lexer := lexers.Get(name).(*chroma.RegexLexer)
	rules := lexer.MustRules().Clone()
	for i, rule := range rules["root"] {
		// Go's raw strings are lexed as templates, by code that XML cannot hold.
		if name == "go" && strings.HasPrefix(rule.Pattern, "(`)") {
			rules["root"][i].Type = chroma.LiteralString
		}
	}
	config := *lexer.Config()
	config.Analyse = nil
	data, err := chroma.Marshal(chroma.MustNewLexer(&config, func() chroma.Rules { return rules }))
	if err != nil {
		return err
	}
	file, err := archive.Create(name + ".xml")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return err
}
