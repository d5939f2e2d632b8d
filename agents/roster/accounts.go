package roster

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/usage"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
)

// homesSetting holds the config folders that were named in an environment, each with its agent.
const homesSetting = "agent_homes"

func (r *Roster) config() (agents.Config, error) { return agents.LoadConfig(r.Dirs) }

// remember keeps a config folder that is no known account's, so that its usage is counted.
func (r *Roster) remember(agent, home string) {
	info, err := os.Stat(home)
	if err != nil || !info.IsDir() || !filepath.IsAbs(home) {
		return
	}
	if accountOf(r.logins(), home).ID == "" {
		_ = putInMap(r, homesSetting, home, agent) // If this fails, the next request names the folder again.
	}
}

// logins lists every account, without readings: each agent's default one, its named ones, and then other folders.
func (r *Roster) logins() (accounts []wire.Account) {
	config, _ := r.config()
	remembered := readMap[string](r, homesSetting)
	for _, adapter := range config.Adapters {
		d := adapter.Describe()
		installed := payload.Find(r.Dirs, d.Program) != ""
		add := func(id, title, home string) {
			isSame := func(other wire.Account) bool { return sameFolder(other.Home, home) }
			if !slices.ContainsFunc(accounts, isSame) {
				accounts = append(accounts, wire.Account{
					ID: id, Agent: d.Name, Title: title, Home: home, Installed: installed,
					Coverage: wire.NotMeasured, Windows: []wire.Window{},
				})
			}
		}
		add(d.Name, d.Title, d.DefaultHome())
		folder := filepath.Join(r.Dirs.Accounts(), d.Name)
		named, _ := os.ReadDir(folder)
		for _, entry := range named {
			name := entry.Name()
			add(d.Name+"/"+name, d.Title+" ("+name+")", filepath.Join(folder, name))
		}
		for _, home := range otherHomes(d, remembered) {
			name := words.Path(home, sessions.Home())
			add(d.Name+":"+name, d.Title+" ("+name+")", home)
		}
	}
	return accounts
}

// otherHomes returns an agent's config folders that were named in an environment,
// and those of its usual places that hold logs.
func otherHomes(d agents.Description, remembered map[string]string) (homes []string) {
	for _, home := range slices.Sorted(maps.Keys(remembered)) {
		if remembered[home] == d.Name && exists(home) {
			homes = append(homes, home)
		}
	}
	if d.XDGFolder == "" {
		return homes
	}
	for _, configHome := range []string{os.Getenv("XDG_CONFIG_HOME"), filepath.Join(sessions.Home(), ".config")} {
		home := filepath.Join(configHome, d.XDGFolder)
		if filepath.IsAbs(home) && exists(filepath.Join(home, d.LogFolders[0])) {
			homes = append(homes, home)
		}
	}
	return homes
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// sameFolder reports whether two paths lead to one folder, perhaps through a link.
func sameFolder(a, b string) bool {
	aInfo, aErr := os.Stat(a)
	bInfo, bErr := os.Stat(b)
	return a == b || aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}

// Accounts lists every account, with the readings that its logs hold now.
func (r *Roster) Accounts() ([]wire.Account, error) {
	config, _ := r.config()
	accounts := r.logins()
	var homes []usage.Home
	for _, account := range accounts {
		if adapter := config.Adapter(account.Agent); adapter != nil {
			homes = append(homes, usage.Home{Path: account.Home, Adapter: adapter})
		}
	}
	// The stored readings are filled in even if the logs cannot be read.
	syncErr := r.index.Sync(homes)
	err := r.index.Allowances(accounts, time.Now())
	if syncErr != nil {
		return accounts, syncErr
	}
	return accounts, err
}

func accountOf(accounts []wire.Account, home string) wire.Account {
	if i := slices.IndexFunc(accounts, func(a wire.Account) bool { return sameFolder(a.Home, home) }); i >= 0 {
		return accounts[i]
	}
	return wire.Account{}
}

// Account finds one by its id.
func (r *Roster) Account(id string) (wire.Account, error) {
	for _, account := range r.logins() {
		if account.ID == id {
			return account, nil
		}
	}
	return wire.Account{}, errNoAccount(id)
}

func errNoAccount(id string) error {
	return wire.Errorf(wire.NotFound, "There is no account %q. `archy account list` shows them.", id)
}

// folderOf returns the config folder of a named account, such as codex/work.
func (r *Roster) folderOf(id string) (string, error) {
	agent, name, _ := strings.Cut(id, "/")
	if agents.IsBuiltIn(agent) && agents.PlainName().MatchString(name) {
		return filepath.Join(r.Dirs.Accounts(), agent, name), nil
	}

	var forms []string
	for _, d := range agents.BuiltIn() {
		forms = append(forms, d.Name+"/NAME")
	}
	return "", wire.Errorf(wire.Invalid, "%q is not a named login. "+
		"Write %s, with a name in small letters and digits.", id, strings.Join(forms, " or "))
}

// AddAccount makes a named account's folder. The agent itself does the signing in.
func (r *Roster) AddAccount(actor sessions.Actor, id string) error {
	folder, err := r.folderOf(id)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	defer r.Refresh()
	return r.Store.Apply(actor.Entry("account-add", ""))
}

// RemoveAccount deletes a named account's folder, with its sign-in and conversations.
// It follows no link out of the folder. The account's counted usage stays.
func (r *Roster) RemoveAccount(actor sessions.Actor, id string) error {
	folder, err := r.folderOf(id)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		return errNoAccount(id)
	}
	if _, err := r.Accounts(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	usesIt := func(agent *agentProcess) bool { return agent.Home == folder && !agent.over }
	if slices.ContainsFunc(r.processes, usesIt) {
		return wire.Errorf(wire.Busy, "An agent is running as %s. Quit it first.", id)
	}
	if err := r.Store.Apply(actor.Entry("account-remove", "")); err != nil {
		return err
	}
	defer r.Refresh()
	return os.RemoveAll(folder)
}
