package roster

import (
	"encoding/json"
	"slices"
	"sync"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/store"
	"archipelago-terminal/sessions"
)

const consentsSetting = "agent_consents"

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

// Consent records an answer. Nothing else ever changes one.
func (r *Roster) Consent(actor sessions.Actor, question string, yes bool) error {
	if !slices.ContainsFunc(wire.Questions, func(q wire.Option) bool { return q.Value == question }) {
		return wire.Errorf(wire.Invalid, "%q is not a question. Choose auto-switch, rotate, hooks or trust.", question)
	}
	defer r.Refresh() // The answer about hooks applies to a request that is waiting now.
	return putInMap(r, consentsSetting, question, yes, actor.Entry("consent-"+question, ""))
}
