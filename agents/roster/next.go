package roster

import (
	"time"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/setup/payload"
)

// signInLife is how long we believe what an agent said about its sign-in. A sign-in
// that it stores in its config folder is seen at once.
const signInLife = time.Minute

// signIn is what an agent last said about one account.
type signIn struct {
	out bool
	at  time.Time
}

// next chooses where work goes from an account: the same agent's other accounts if the owner
// allows that, and then other agents. It skips those that cannot work, by the test signedOut.
func (r *Roster) next(from wire.Account, accounts []wire.Account, signedOut func(wire.Account) bool) wire.Account {
	var sameAgent, others []wire.Account
	for _, to := range accounts {
		switch {
		case to.Home == from.Home || !to.Installed || to.WallUntil != nil:
		case to.Agent != from.Agent:
			others = append(others, to)
		case r.Consents()[wire.Rotate]:
			sameAgent = append(sameAgent, to)
		}
	}
	for _, to := range append(sameAgent, others...) {
		if !signedOut(to) {
			return to
		}
	}
	return wire.Account{}
}

// SignedOut reports whether an account would ask for a sign-in instead of working. It may run the agent to ask.
func (r *Roster) SignedOut(account wire.Account) bool {
	adapter, doubtful := r.doubtSignIn(account)
	if !doubtful {
		return false
	}
	if last := r.lastSignIn(account); time.Since(last.at) < signInLife {
		return last.out
	}

	d := adapter.Describe()
	env := r.environmentOf(d, account)
	out := adapter.SignedOut(r.ctx, payload.Find(r.Dirs, d.Program), account.Home, env)
	r.signIns.Store(account.Home, signIn{out, time.Now()})
	return out
}

// knownSignedOut is SignedOut by what the agent last said. It starts no program.
func (r *Roster) knownSignedOut(account wire.Account) bool {
	if !r.lastSignIn(account).out {
		return false
	}
	_, doubtful := r.doubtSignIn(account)
	return doubtful
}

func (r *Roster) lastSignIn(account wire.Account) signIn {
	stored, _ := r.signIns.Load(account.Home)
	last, _ := stored.(signIn)
	return last
}

// doubtSignIn reports whether an account needs a sign-in that its config folder does not show.
func (r *Roster) doubtSignIn(account wire.Account) (agents.Adapter, bool) {
	config, _ := r.config()
	adapter := config.Adapter(account.Agent)
	if adapter == nil || !account.Installed {
		return nil, false
	}
	if adapter.Describe().LocalModels && r.setting(LocalModelSetting) != "" {
		return nil, false
	}
	return adapter, !adapter.HoldsSignIn(account.Home)
}
