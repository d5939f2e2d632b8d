package git

import "strings"

// quiet keeps the owner's hooks, prompts and daemons out of every command.
var quiet = []string{
	"core.hooksPath=/dev/null", "core.fsmonitor=false", "core.quotePath=false", "core.safecrlf=false",
	"gc.auto=0", "maintenance.auto=false", "submodule.recurse=false", "commit.gpgSign=false",
	"i18n.commitEncoding=UTF-8", "i18n.logOutputEncoding=UTF-8", "log.showSignature=false",
}

// exactIndex makes an index of our own one plain file, which notices every edit.
var exactIndex = []string{
	"core.splitIndex=false", "core.untrackedCache=false", "core.ignoreStat=false",
	"core.trustctime=true", "core.checkStat=default",
}

// freshClone gives a worktree the files that a clone with no configuration would have.
var freshClone = []string{
	"core.sparseCheckout=false", "index.sparse=false", "core.fileMode=true", "core.symlinks=true",
	"core.ignoreCase=false", "core.autocrlf=false", "core.eol=lf", "core.attributesFile=/dev/null",
}

// plainMerge makes a merge the same for every owner. A new file stays in the folder where it was made.
var plainMerge = []string{
	"merge.renames=true", "merge.renameLimit=7000", "merge.directoryRenames=false", "merge.renormalize=false",
	"merge.default=text", "merge.conflictStyle=merge", "core.attributesFile=/dev/null",
}

// configured returns the settings whose names match a pattern. Of several values, the last counts.
func (c command) configured(pattern string, source ...string) (map[string]string, error) {
	args := append([]string{"config", "-z"}, source...)
	records, err := c.list(append(args, "--get-regexp", pattern)...)
	if exitCode(err) == 1 { // Nothing matches.
		return nil, nil
	}
	values := map[string]string{}
	for _, record := range records {
		name, value, _ := strings.Cut(record, "\n")
		values[name] = value
	}
	return values, err
}

// withFiltersAt has the owner's filters, such as Git LFS, run in the owner's checkout. Git would run them
// in the worktree, where a filter like `./scripts/clean` is a file that the agent wrote.
func (c command) withFiltersAt(checkout string) (command, error) {
	const leave = `unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; cd "$ARCHY_CHECKOUT" || exit; `
	filters, err := c.configured(`^filter\..*\.(clean|smudge|process)$`)
	for name, line := range filters {
		if line != "" {
			c = c.withSettings(name + "=" + leave + line)
		}
	}
	return c.withEnv("ARCHY_CHECKOUT=" + checkout), err
}

// withoutMergeDrivers replaces the owner's merge drivers, which may drop one side, with Git's own merge.
func (c command) withoutMergeDrivers() (command, error) {
	drivers, err := c.configured(`^merge\..*\.driver$`)
	for name := range drivers {
		c = c.withSettings(name + "=git merge-file -L trunk -L base -L change %A %O %B || exit 1")
	}
	return c, err
}
