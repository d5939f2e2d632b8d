package client_test

import (
	"strings"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/client/clienttest"
	"archipelago-terminal/api/wire"
)

func TestStayAttached(t *testing.T) {
	t.Parallel()
	away := wire.Errorf(wire.Unavailable, "The helper is away.")
	inUse := wire.Errorf(wire.InUse, "It is open elsewhere.")
	lost := wire.Lost

	// A script has an item for each try: the error that Attach gives, or the attachment's outcome.
	// The last item is what StayAttached must return.
	cases := []struct {
		name    string
		patient bool
		script  []any
	}{
		{"a takeover is final", true, []any{lost, wire.TakenOver}},
		{"so is a session that is open elsewhere", true, []any{lost, inUse}},
		{"a command attaches again", false, []any{lost, lost, wire.DetachedByUser}},
		{"a command gives up on an absent helper", false, []any{lost, away}},
		{"a window waits", true, []any{lost, away, lost, lost, wire.SessionOver}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			helper := scripted(c.script)
			outcome, err := helper.Client().StayAttached(t.Context(), "work", takingOver(c.patient))

			var got any = outcome
			if err != nil {
				got = err
			}
			tries := helper.Calls("Attach")
			if want := c.script[len(c.script)-1]; got != want || len(tries) != len(c.script) {
				t.Fatalf("got %v after %d tries, want %v after %d", got, len(tries), want, len(c.script))
			}
			for i, args := range tries {
				if takeover := strings.Contains(args[1].(string), `"takeover":true`); takeover != (i == 0) {
					t.Errorf("try %d asked for %s; only the first may take over", i+1, args[1])
				}
			}
		})
	}
}

func TestACommandGivesUpOnAnAttachmentThatKeepsClosing(t *testing.T) {
	t.Parallel()
	helper := scripted([]any{wire.Lost})
	outcome, err := helper.Client().StayAttached(t.Context(), "work", takingOver(false))
	if tries := len(helper.Calls("Attach")); outcome != wire.Lost || err != nil || tries < 3 {
		t.Fatalf("got %q and %v after %d tries", outcome, err, tries)
	}
}

// scripted returns a helper that follows a script, and then repeats its last item.
func scripted(script []any) *clienttest.Fake {
	helper := clienttest.New()
	item := func() any { return script[min(len(helper.Calls("Attach")), len(script))-1] }
	helper.Handle("Attach", func(...any) (any, error) {
		err, _ := item().(error)
		return "an id", err
	})
	helper.Handle("Outcome", func(...any) (any, error) { return string(item().(wire.Outcome)), nil })
	return helper
}

func takingOver(patient bool) client.Viewer {
	return client.Viewer{
		Patient: patient,
		Options: func() client.AttachOptions { return client.AttachOptions{Takeover: true} },
		Show:    func(*client.Attachment) (bool, error) { return false, nil },
	}
}
