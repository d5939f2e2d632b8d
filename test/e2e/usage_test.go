package e2e

import (
	"fmt"
	"image"
	"testing"
	"time"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
	"archipelago-terminal/internal/madeup/fakelogs"
)

func TestUsageHoldsItsPlaceAsLogsGrow(t *testing.T) {
	d := newDesk(t)
	d.open("--screen", "usage", "--size", "1440x900")
	d.fits("no-usage", "use is unknown")
	history := fakelogs.History{
		Codex: d.path(".codex"), Claude: d.path(".claude"), Workspaces: []string{"/a"},
		Conversations: 30, Days: 20, End: time.Now(),
	}
	grow := func() {
		history.Conversations += 30
		totals, err := history.Write()
		d.must(err)
		d.home.Archy("usage")
		d.See(words.Tokens(totals.Total))
	}
	grow()
	d.Resize(image.Pt(800, 480))
	d.Find("Chart")
	d.Touch(d.Look().Control("Chart").Bounds.Min.Add(image.Pt(48, 100)))
	oldest := time.Now().AddDate(0, 0, -29).Format("Mon 2 Jan") + ": 0 tokens"
	d.See(oldest)
	d.arrow("Down")
	held := func() string { return fmt.Sprint(pageOffset(d.Look()), d.Look().Focus(), d.Look().Shows(oldest)) }
	before := held()
	grow()
	if held() != before {
		t.Errorf("scroll, focus and the chosen bar were %s, and are %s", before, held())
	}
}

func TestOneTapGoesToTheAgentThatNeedsTheOwnerAndOnToAHandoff(t *testing.T) {
	d := newDesk(t)
	model := d.home.InstallCodex()
	d.home.Write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"first"}`)
	d.home.Archy("account", "add", "codex/spare")
	const signIn = `{"auth_mode":"apikey","OPENAI_API_KEY":"second"}`
	d.home.Write(d.home.ArchyHome+"/data/accounts/codex/spare/auth.json", signIn)
	model.Refuse("first", 429)
	d.open("--screen", "usage", "--size", "1440x900")
	d.home.Archy("agent", "--", "paint the harbour")
	d.See("1 needs you")
	d.SeeNo("“Work” needs you")
	d.fits("wall", "The limit lifts in")
	d.Tap("1 needs you")
	d.Read("usage limit")
	d.fits("limit", "Panes")
	d.Tap("1")
	d.fits("handoff", "A handoff stops Codex")
	d.Tap("Codex (spare)")
	d.Read("The tide is in")
	d.must(model.Heard("Bearer second", "paint the harbour"))

	d.Tap("Sessions")
	d.waitForSession("Work", func(s wire.Session) bool {
		return s.Agent.Account == "codex/spare" && s.Agent.Conversation != ""
	})
	d.home.Archy("session", "end", "Work", "--yes")
	d.fits("resumable", "Resume Codex conversation")
	d.Tap("Resume Codex conversation")
	d.Read("The tide is in")
}

func TestTheOwnerEntersAMissingPrice(t *testing.T) {
	d := newDesk(t)
	const line = `{"timestamp":%q,"message":{"id":%q,"model":%[2]q,"usage":{"input_tokens":100000}}}` + "\n"
	now := time.Now().UTC().Format(time.RFC3339)
	log := fmt.Sprintf(line, now, "tide-9") + fmt.Sprintf(line, now, "claude-haiku-4-5")
	d.home.Write(".claude/projects/p/a.jsonl", log)
	d.open("--screen", "usage", "--size", "1440x900")
	d.See("Over $0.10")
	d.Find("Price of tide-9")
	d.fits("prices", "List prices are from")
	d.Tap("Price of tide-9")
	d.fits("price-form", "In US dollars")
	d.Type("20\n\n")
	d.See("needs input and output")
	d.Type("30\n")
	d.See("$2.10")
	d.See("Your price: $20 input, $30 output")
}
