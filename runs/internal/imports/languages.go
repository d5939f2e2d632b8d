package imports

import (
	"cmp"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"archipelago-terminal/internal/pattern"
)

var (
	scriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".vue", ".svelte"}

	goModule     = pattern.New(`(?m)^\x{FEFF}?module\s+"?([^\s"]+)`)
	scriptImport = pattern.New(`\b(?:from|import|require)\s*\(?\s*["']((?:\.|[@~]/)[^"'\n]*)["']`)
	pythonImport = pattern.New(`(?m)^\x{FEFF}?[ \t]*(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*\)|[^\n#]+)`)
	rustModule   = pattern.New(`(?m)^\s*(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+)\s*;`)
	rustUse      = pattern.New(`\b(crate|super|self)((?:::\w+)*)(?:::\{([^;]*)\})?`)
)

type scanner struct {
	read    func(string) []byte
	exists  map[string]bool   // Files, and Go packages.
	modules map[string]string // The folder of each Go module.
}

func newScanner(files []string, read func(string) []byte) scanner {
	s := scanner{read, map[string]bool{}, map[string]string{}}
	for _, file := range files {
		s.exists[file] = true
		s.exists[nodeOf(file)] = true
		if path.Base(file) != "go.mod" {
			continue
		}
		if match := goModule().FindSubmatch(read(file)); match != nil {
			s.modules[string(match[1])] = path.Dir(file)
		}
	}
	return s
}

// first returns the first of some files that exists, or "".
func (s scanner) first(stem string, endings ...string) string {
	for _, ending := range endings {
		if file := path.Clean(stem + ending); s.exists[file] {
			return nodeOf(file)
		}
	}
	return ""
}

// nearest returns the closest folder, from dir up, that has one of some files.
func (s scanner) nearest(dir string, names ...string) string {
	for dir != "." && !slices.ContainsFunc(names, func(name string) bool { return s.exists[path.Join(dir, name)] }) {
		dir = path.Dir(dir)
	}
	return dir
}

// importsOf returns the nodes that a file imports, with "" for each that is not the repository's.
func (s scanner) importsOf(file string) []string {
	text := string(s.read(file))
	switch path.Ext(file) {
	case ".go":
		return s.goImports(text)
	case ".py":
		return s.pythonImports(file, text)
	case ".rs":
		return s.rustImports(file, text)
	}
	return s.scriptImports(file, text)
}

func (s scanner) goImports(text string) (found []string) {
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly) // A broken file gives what it can.
	for _, spec := range parsed.Imports {
		for module, dir := range s.modules {
			imported := strings.Trim(spec.Path.Value, "\"`") + "/"
			rest, inside := strings.CutPrefix(imported, module+"/")
			if inside && s.exists[path.Join(dir, rest)+"/"] {
				found = append(found, path.Join(dir, rest)+"/")
			}
		}
	}
	return found
}

func (s scanner) scriptImports(file, text string) (found []string) {
	for _, match := range scriptImport().FindAllStringSubmatch(text, -1) {
		target := path.Join(path.Dir(file), match[1])
		if match[1][0] != '.' { // The usual alias of a package's src.
			target = path.Join(s.nearest(path.Dir(file), "package.json"), "src", match[1][2:])
		}
		exact := s.first(target, "")
		// TypeScript imports a .ts file by the name of its output.
		source := s.first(strings.TrimSuffix(target, ".js"), scriptExtensions...)
		index := s.first(target+"/index", scriptExtensions...)
		found = append(found, cmp.Or(exact, source, index))
	}
	return found
}

func (s scanner) pythonImports(file, text string) (found []string) {
	for _, match := range pythonImport().FindAllStringSubmatch(text, -1) {
		module := strings.TrimLeft(match[1], ".")
		project := s.nearest(path.Dir(file), "pyproject.toml", "setup.py")
		roots := []string{project, path.Join(project, "src"), path.Dir(file)}
		if dots := len(match[1]) - len(module); dots > 0 {
			roots = []string{path.Join(file, strings.Repeat("../", dots))}
		}
		find := func(name string) (node string) {
			for _, root := range roots {
				node = cmp.Or(node, s.first(path.Join(root, strings.ReplaceAll(name, ".", "/")), ".py", "/__init__.py"))
			}
			return node
		}
		for name := range strings.SplitSeq(strings.Trim(match[2], "()"), ",") {
			if words := strings.Fields(name); len(words) > 0 && match[1] == "" {
				found = append(found, find(words[0]))
			} else if len(words) > 0 {
				found = append(found, cmp.Or(find(module+"."+words[0]), find(module)))
			}
		}
	}
	return found
}

func (s scanner) rustImports(file, text string) (found []string) {
	own := strings.TrimSuffix(file, ".rs") // The folder of its child modules.
	if slices.Contains([]string{"mod.rs", "lib.rs", "main.rs"}, path.Base(file)) {
		own = path.Dir(file)
	}
	for _, match := range rustModule().FindAllStringSubmatch(text, -1) {
		found = append(found, s.first(path.Join(own, match[1]), ".rs", "/mod.rs"))
	}
	for _, match := range rustUse().FindAllStringSubmatch(text, -1) {
		root := own
		switch match[1] {
		case "crate":
			root = s.nearest(path.Dir(file), "lib.rs", "main.rs")
		case "super":
			root = path.Dir(own)
		}
		for member := range strings.SplitSeq(match[3], ",") {
			// The longest start of the path that is a module; the rest names an item in it.
			isSeparator := func(r rune) bool { return strings.ContainsRune(":{} \t\r\n", r) }
			parts := strings.FieldsFunc(match[2]+"::"+member, isSeparator)
			node := ""
			for ; node == "" && len(parts) > 0; parts = parts[:len(parts)-1] {
				node = s.first(path.Join(root, path.Join(parts...)), ".rs", "/mod.rs")
			}
			found = append(found, node)
		}
	}
	return found
}
