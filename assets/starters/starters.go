// Package starters holds the apps that `archy app new` begins from. They share one server and manifest.
package starters

import (
	"bytes"
	"embed"
	"encoding/json"
	"maps"
	"strings"
	"text/template"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/assets/webkit"
	"archipelago-terminal/internal/files/tree"
)

//go:embed common plain vue
var sources embed.FS

// App is what a starter is filled in with.
type App struct {
	ID, Name, Description string
	Starter               string
	Port                  int
}

// Files returns the app's first files. A source that ends in .tmpl is a template, and dot- stands for a leading dot.
func Files(app App) (tree.Tree, error) {
	kitFolder, known := map[string]string{"vue": "src/kit", "plain": "public/kit"}[app.Starter]
	if !known {
		return nil, wire.Errorf(wire.Invalid, "%q is not a starter. Use vue or plain.", app.Starter)
	}
	raw, kit, files := tree.Embedded(sources, "common"), webkit.Files(), tree.Tree{}
	raw.Graft("", tree.Embedded(sources, app.Starter))
	if app.Starter != "vue" {
		maps.DeleteFunc(kit, func(name string, _ []byte) bool { return strings.HasPrefix(name, "vue/") })
	}
	files.Graft(kitFolder, kit)
	for name, contents := range raw {
		name, isTemplate := strings.CutSuffix(strings.Replace(name, "dot-", ".", 1), ".tmpl")
		if isTemplate {
			var filled bytes.Buffer
			blank := template.New(name).Funcs(template.FuncMap{"quote": quote})
			parsed := template.Must(blank.Parse(string(contents)))
			if err := parsed.Execute(&filled, app); err != nil {
				return nil, err
			}
			contents = filled.Bytes()
		}
		files[name] = contents
	}
	return files, nil
}

// quote makes text a JSON string, which is also one in YAML.
func quote(text string) (string, error) {
	quoted, err := json.Marshal(text)
	return string(quoted), err
}
