package ledger

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
)

// pathFields hold file names, which may look like anything.
var pathFields = []string{
	"workspace", "worktree", "folder", "trunk", "scope", "paths", "path", "name", "denied",
	"conflicts", "evidence", "discarded", "kept", "set_aside", "left_out",
}

// RefuseSecrets returns an error if a submission holds something that a ledger would refuse.
func RefuseSecrets(s wire.Submission) error { return refuseSecrets(s) }

func refuseSecrets(value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	found, holds := findCredential(gjson.ParseBytes(text))
	if !holds {
		return nil
	}
	return wire.Errorf(wire.Invalid, "“%s” looks like a key or a password (%s), and a run's ledger is kept for good. "+
		"Take it out, and name a file or a variable instead.", found.Excerpt, found.Format)
}

func findCredential(value gjson.Result) (found agents.Credential, holds bool) {
	if value.Type != gjson.JSON {
		return agents.FindCredential(value.Str)
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if !slices.Contains(pathFields, key.Str) {
			found, holds = findCredential(member)
		}
		return !holds
	})
	return found, holds
}
