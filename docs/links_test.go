package docs

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	link     = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	testName = regexp.MustCompile("`Test(Node/)?(\\w+)")
	notSlug  = regexp.MustCompile(`[^\w\n# -]`)
)

// pages returns the text of each page of the manual, by its path.
func pages(t *testing.T) map[string]string {
	files, _ := filepath.Glob("*.md")
	texts := map[string]string{}
	for _, file := range append(files, "../README.md", "../CHANGELOG.md") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		texts[file] = string(text)
	}
	return texts
}

func TestLinksLeadSomewhere(t *testing.T) {
	for page, text := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			file, anchor := found[1], found[2]
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !hasHeading(target, anchor) {
				t.Errorf("%s links to %s#%s", page, file, anchor)
			}
		}
	}
}

func hasHeading(file, anchor string) bool {
	text, _ := os.ReadFile(file)
	plain := notSlug.ReplaceAllString(strings.ToLower(string(text)), "")
	return strings.Contains(strings.ReplaceAll(plain, " ", "-"), "#-"+anchor+"\n")
}

func TestNamedTestsExist(t *testing.T) {
	sources := testSources(t)
	for page, text := range pages(t) {
		for _, found := range testName.FindAllStringSubmatch(text, -1) {
			declaration := "func Test" + found[2]
			if isStep := found[1] != ""; isStep {
				declaration = `{"` + found[2]
			}
			if !strings.Contains(sources, declaration) {
				t.Errorf("%s names %s`, which is no test", page, found[0])
			}
		}
	}
}

// testSources returns the text of every Go test in the project.
func testSources(t *testing.T) string {
	var sources strings.Builder
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == ".tools" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, "_test.go") {
			return nil
		}
		text, err := os.ReadFile(path)
		sources.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources.String()
}
