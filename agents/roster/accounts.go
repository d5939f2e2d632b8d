package roster

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/agents/usage"
	"archipelago-terminal/helper/store"
	"archipelago-terminal/helper/wire"
	"archipelago-terminal/internal/machine"
	"archipelago-terminal/internal/words"
	"archipelago-terminal/sessions"
	"archipelago-terminal/setup/payload"
)

const (
	consentsSetting = "agent_consents"
	// homesSetting holds the config folders that were named in an environment, each with its agent.
	homesSetting = "agent_homes"
)

// changingSetting keeps two changes to one setting from undoing each other.
var changingSetting sync.Mutex

func readMap[V any](r *Roster, setting string) map[string]V {
	values := map[string]V{}
	text, _ := r.Store.Setting(setting)
	_ = json.Unmarshal([]byte(text), &values) // What cannot be read has not been set.
	return values
}

func putInMap[V any](r *Roster, setting, key string, value V, with ...store.Change) error {
	return changeMap(r, setting, func(values map[string]V) { values[key] = value }, with...)
}

func changeMap[V any](r *Roster, setting string, change func(map[string]V), with ...store.Change) error {
	changingSetting.Lock()
	defer changingSetting.Unlock()
	values := readMap[V](r, setting)
	change(values)
	text, _ := json.Marshal(values) // They are plain.
	defer r.Refresh()
	return r.Store.Apply(append(with, store.PutSetting(setting, string(text)))...)
}

// Consents returns the answers that the owner has given.
func (r *Roster) Consents() wire.Consents { return readMap[bool](r, consentsSetting) }

// Consent records one. Nothing else ever changes it.
func (r *Roster) Consent(actor sessions.Actor, question string, yes bool) error {
	if !slices.ContainsFunc(wire.Questions, func(q wire.Option) bool { return q.Value == question }) {
		return wire.Errorf(wire.Invalid, "%q is not a question. Choose auto-switch, rotate, hooks or trust.", question)
	}
	return putInMap(r, consentsSetting, question, yes, actor.Entry("consent-"+question, ""))
}

func (r *Roster) config() (agents.Config, error) { return agents.LoadConfig(r.Dirs) }

// remember keeps a config folder that is no known account's, so that its usage is counted.
func (r *Roster) remember(agent, home string) {
	if info, err := os.Stat(home); err == nil && info.IsDir() && filepath.IsAbs(home) && accountOf(r.logins(), home).ID == "" {
		_ = putInMap(r, homesSetting, home, agent) // It is offered again with the next request.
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
	if d.Name != agents.ClaudeName {
		return homes
	}
	// Some versions of Claude Code kept their folder among the XDG ones.
	for _, configHome := range []string{os.Getenv("XDG_CONFIG_HOME"), filepath.Join(sessions.Home(), ".config")} {
		home := filepath.Join(configHome, agents.ClaudeName)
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

// sameFolder sees through a link from one config folder to another.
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
	return accounts, cmp.Or(r.index.Sync(homes), r.index.Allowances(accounts, time.Now()))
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
	return wire.Account{}, wire.Errorf(wire.NotFound, "There is no account %q. `archy account list` shows them.", id)
}

// folderOf returns where a named login, such as codex/work, has its config.
func (r *Roster) folderOf(id string) (string, error) {
	agent, name, _ := strings.Cut(id, "/")
	if agent != agents.CodexName && agent != agents.ClaudeName || !agents.PlainName.MatchString(name) {
		return "", wire.Errorf(wire.Invalid, "%q is not a named login. Write codex/NAME or claude/NAME, with a name in small letters and digits.", id)
	}
	return filepath.Join(r.Dirs.Accounts(), agent, name), nil
}

// AddAccount makes a named login's folder. Signing in is the agent's own affair.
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

// RemoveAccount deletes a named login's folder, with its sign-in and conversations, and follows no link out of it. Its counts stay.
func (r *Roster) RemoveAccount(actor sessions.Actor, id string) error {
	folder, err := r.folderOf(id)
	if _, statErr := os.Lstat(folder); err != nil || errors.Is(statErr, fs.ErrNotExist) {
		return cmp.Or(err, wire.Errorf(wire.NotFound, "There is no account %q. `archy account list` shows them.", id))
	}
	if _, err := r.Accounts(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.runs, func(run *run) bool { return run.Home == folder && !run.over }) {
		return wire.Errorf(wire.Busy, "An agent is running as %s. Quit it first.", id)
	}
	if err := r.Store.Apply(actor.Entry("account-remove", "")); err != nil {
		return err
	}
	defer r.Refresh()
	return os.RemoveAll(folder)
}

// Usage reports on a range.
func (r *Roster) Usage(request wire.UsageRequest) (report wire.Usage, err error) {
	report.Range = cmp.Or(request.Range, "all")
	// Not time.Local, which stays as it was when the helper started.
	zone, err := time.LoadLocation(cmp.Or(request.Zone, os.Getenv("TZ"), machine.Timezone()))
	if err != nil {
		return report, wire.Errorf(wire.Invalid, "The time zone is unknown (%v). Set TZ to a name like Europe/Lisbon.", err)
	}
	since, err := usage.Start(report.Range, time.Now().In(zone))
	if err != nil {
		return report, err
	}
	for agent, home := range request.Homes {
		r.remember(agent, home)
	}
	config, problem := r.config()
	if problem != nil {
		report.Problem = problem.Error()
	}
	if report.Accounts, err = r.Accounts(); err != nil {
		return report, err
	}
	signedOut := r.knownSignedOut
	if request.SignIns {
		signedOut = r.SignedOut
	}
	for i, account := range report.Accounts {
		report.Accounts[i].SignedOut = signedOut(account)
	}
	sessionOf := map[string]string{}
	r.mu.Lock()
	for _, run := range r.runs {
		if run.Conversation != "" {
			sessionOf[run.Conversation] = r.Sessions.Name(run.Session)
		}
	}
	r.mu.Unlock()
	report.Verdict = words.Verdict(report.Accounts, time.Now())
	err = r.index.Report(&report, since, r.priceBook(config), sessionOf)
	return report, err
}
