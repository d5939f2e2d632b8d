package sandbox

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	"archipelago-terminal/internal/pattern"
)

// gitIdentity lets a project's tests make commits in repositories of their own.
const gitIdentity = "[user]\n\tname = Archipelago Terminal\n\temail = archy@localhost\n"

// credential matches a line of a settings file that holds one, by its key or as part of an address.
var credential = pattern.New(
	`(?i)^[^=]*(auth|token|secret|passw|credential|header|key["']?\s*=)|https?://[^/\s]*@|://[^/\s]*:[^/\s]*@`)

// showSettings adds the files that say which versions and registries the toolchains use, without their credentials.
func (v *view) showSettings(home string) {
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	mise := cmp.Or(os.Getenv("MISE_CONFIG_DIR"), filepath.Join(config, "mise"))
	files, _ := filepath.Glob(filepath.Join(mise, "conf.d", "*.toml"))
	files = append(files,
		filepath.Join(mise, "config.toml"),
		filepath.Join(home, ".tool-versions"),
		cmp.Or(os.Getenv("npm_config_userconfig"), filepath.Join(home, ".npmrc")),
		filepath.Join(config, "go", "env"),
		filepath.Join(config, "git", "ignore"),
		filepath.Join(config, "pip", "pip.conf"),
		filepath.Join(config, "uv", "uv.toml"),
		filepath.Join(home, ".cargo", "config.toml"),
	)
	for _, file := range files {
		// If the owner has made the file readable, it is seen as it is.
		if exists(file) && !v.shows(v.resolve(file)) {
			v.putWithoutCredentials(v.resolve(file))
		}
	}
	if own := v.resolve(filepath.Join(home, ".gitconfig")); !v.shows(own) {
		v.put(own, []byte(gitIdentity))
	}
}

// putWithoutCredentials adds a copy of a settings file that lacks the lines which hold one.
func (v *view) putWithoutCredentials(file string) {
	text, err := os.ReadFile(file)
	if err != nil {
		return
	}
	var kept []byte
	for line := range bytes.Lines(text) {
		heading := bytes.HasPrefix(bytes.TrimSpace(line), []byte("["))
		switch {
		case !credential().Match(line), heading && !bytes.Contains(line, []byte("@")):
			kept = append(kept, line...)
		case heading:
			kept = append(kept, "[removed]\n"...) // Its settings must not fall to the section above.
		}
	}
	v.put(file, kept)
}
