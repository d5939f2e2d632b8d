package roster_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/process/proc"
	"archipelago-terminal/test/testrig"
)

// desk is a home with the real Codex, signed in to a mock with the key "first".
type desk struct {
	*testrig.Home
	t      *testing.T
	model  *testrig.Model
	client *client.Client
}

func newDesk(t *testing.T) *desk {
	t.Parallel()
	d := &desk{Home: testrig.NewHome(t), t: t}
	d.model = d.InstallCodex()
	d.signIn(".codex", "first")
	d.client = d.Client()
	return d
}

func (d *desk) signIn(home, key string) {
	d.Write(filepath.Join(home, "auth.json"), fmt.Sprintf(`{"auth_mode":"apikey","OPENAI_API_KEY":%q}`, key))
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) start(prompt string) string {
	session, err := d.client.StartAgent(d.t.Context(), wire.NewAgent{Prompt: prompt})
	d.must(err)
	return session.ID
}

// await waits, detached, until a session's agent is as wanted.
func (d *desk) await(id string, wanted func(wire.SessionAgent) bool) (agent wire.SessionAgent) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error {
		s, err := d.client.Session(d.t.Context(), id)
		if err != nil || s.Agent == nil || s.State == wire.Running || !wanted(*s.Agent) {
			screen, _ := d.client.Capture(d.t.Context(), id)
			return fmt.Errorf("the agent is %+v (%w), and shows:\n%s", s.Agent, err, screen)
		}
		agent = *s.Agent
		return nil
	})
	return agent
}

func is(attention wire.Attention) func(wire.SessionAgent) bool {
	return func(a wire.SessionAgent) bool { return a.Attention == attention }
}

func answered(a wire.SessionAgent) bool { return a.Attention == wire.Finished && a.Conversation != "" }

// typeIn attaches just long enough to type, once the screen shows some text.
func (d *desk) typeIn(id, when, keys, then string) {
	d.t.Helper()
	options := client.AttachOptions{Cols: 80, Rows: 24, Term: "xterm-256color", Takeover: true}
	attachment, err := d.client.Attach(d.t.Context(), id, options)
	d.must(err)
	defer attachment.Close()
	viewer := testrig.NewViewer(d.t, attachment)
	viewer.See(when)
	viewer.Type(keys)
	viewer.See(then)
}

// view attaches to a session until the test ends.
func (d *desk) view(id string) *testrig.Viewer {
	d.t.Helper()
	options := client.AttachOptions{Cols: 80, Rows: 24, Term: "xterm-256color", Takeover: true}
	attachment, err := d.client.Attach(d.t.Context(), id, options)
	d.must(err)
	return testrig.NewViewer(d.t, attachment)
}

func (d *desk) heard(texts ...string) {
	d.t.Helper()
	testrig.Eventually(d.t, func() error { return d.model.Heard(texts...) })
}

func TestStatesChangeWhileDetachedForATypedAgent(t *testing.T) {
	d := newDesk(t)
	release := d.model.Hold()
	program := []string{"bash", "-lic", "codex -a on-request 'please escalate'; exec bash"}
	session, err := d.client.Create(t.Context(), wire.NewSession{Program: program})
	d.must(err)
	d.await(session.ID, is(wire.Working))
	gateway := d.ServeWeb("127.0.0.1:0", "")
	if _, state := gateway.Call(gateway.Pair(), "state", ""); state.Get("sessions.0.doing").Str != "Codex: working" {
		t.Errorf("a browser is told %q", state.Get("sessions.0.doing"))
	}
	d.Archy("helper", "stop")
	release()
	d.await(session.ID, is(wire.NeedsYou))
	if list := d.Archy("session", "list"); !strings.Contains(list, "codex: needs you") {
		t.Errorf("the list is\n%s", list)
	}
	d.Archy("session", "record", session.ID)
	d.typeIn(session.ID, "Yes, proceed", "y", testrig.ModelAnswer)
	d.await(session.ID, answered)

	d.model.Refuse("first", 400)
	d.await(d.start("fail"), is(wire.Errored))
}

func TestALimitLeadsToAHandoffOnlyWhenAllowed(t *testing.T) {
	d := newDesk(t)
	d.Archy("account", "add", "codex/spare")
	d.signIn(filepath.Join(d.ArchyHome, "data", "accounts", "codex", "spare"), "second")
	d.model.Percent.Store(86)
	for range 2 {
		d.await(d.start("warm up"), func(a wire.SessionAgent) bool {
			return answered(a) && strings.Contains(a.Warning, "86 % of its 5-hour")
		})
	}
	if n := strings.Count(d.Archy("audit"), "usage-warning"); n != 1 {
		t.Errorf("there were %d warnings", n)
	}

	d.model.Refuse("first", 429)
	id := d.start("paint the harbour, with sk-fake-0123456789")
	limited := d.await(id, func(a wire.SessionAgent) bool { return a.AtLimit && a.Note != "" && a.NextAt != nil })
	before, _ := d.client.Session(t.Context(), id)
	if err := d.client.Handoff(t.Context(), id, ""); limited.Next != "" || wire.KindOf(err) != wire.Conflict {
		t.Fatalf("without consent the offer is %q, and a handoff gave %v", limited.Next, err)
	}
	d.Archy("agent", "consent", "rotate", "yes")
	d.await(id, func(a wire.SessionAgent) bool { return a.AtLimit && a.Next == "codex/spare" })
	if d.model.Heard("Bearer second") == nil {
		t.Fatal("it switched unasked")
	}

	d.Archy("agent", "consent", "auto-switch", "yes")
	d.heard("Bearer second", "it reached its limit", "paint the harbour, with [removed]")
	d.await(id, func(a wire.SessionAgent) bool { return a.Account == "codex/spare" && answered(a) })
	if _, alive := proc.Read(*before.PID); alive || d.model.Heard("Bearer second", "0123456789") == nil {
		t.Errorf("the first agent is alive (%v), or the secret was passed on", alive)
	}
}

func TestTheRightConversationResumesAfterAReboot(t *testing.T) {
	d := newDesk(t)
	first, second := d.start("about apples"), d.start("about pears")
	apples, pears := d.await(first, answered), d.await(second, answered)
	d.must(d.client.ChangePanes(t.Context(), first, wire.PaneSplitDown, ""))
	testrig.Eventually(t, func() error {
		_, err := os.Stat(filepath.Join(d.ArchyHome, "state", "layouts", first+".json"))
		return err
	})
	d.KillAll()
	d.Setenv("ARCHY_BOOT_ID", "later")
	d.client = d.Client()
	d.await(first, func(a wire.SessionAgent) bool { return !a.Running && a.Conversation == apples.Conversation })
	asked := d.model.Requests()

	d.Archy("agent", "resume", first)
	d.await(first, func(a wire.SessionAgent) bool {
		return a.Running && answered(a) && a.Conversation == apples.Conversation
	})
	d.typeIn(first, "about apples", "", testrig.ModelAnswer)
	screen := d.Archy("session", "capture", first)
	if strings.Contains(screen, "pears") || d.model.Requests() != asked {
		t.Errorf("after %d more requests it shows\n%s", d.model.Requests()-asked, screen)
	}

	panes, err := d.client.Panes(t.Context(), first)
	if err != nil || len(panes) != 2 || !panes[0].Active {
		t.Errorf("the panes are %+v (%v), want the agent's above a shell", panes, err)
	}

	logs, _ := filepath.Glob(d.Dir + "/.codex/sessions/*/*/*/*" + pears.Conversation + "*")
	d.must(os.Remove(logs[0]))
	if _, err := d.client.ResumeConversation(t.Context(), second); wire.KindOf(err) != wire.NotFound {
		t.Errorf("with its log gone, resuming gave %v", err)
	}
}

func TestTheHooksStepIsDoneOnlyOnceARealHookFires(t *testing.T) {
	d := newDesk(t)
	state := func() wire.StepState {
		form, _ := d.client.StepForm(t.Context(), "hooks")
		return form.State
	}
	d.Archy("setup", "run", "hooks", "hooks=yes")
	if state() != wire.StepPending {
		t.Fatalf("before any hook the step is %s", state())
	}
	id := d.start("hello")
	d.await(id, is(wire.NeedsYou))
	d.typeIn(id, "Trust all", "2\r", testrig.ModelAnswer)
	testrig.Eventually(t, func() error {
		if state() != wire.StepDone {
			return fmt.Errorf("the step is %s", state())
		}
		return nil
	})
}

func TestTwoAgentsInOneFileAreWarned(t *testing.T) {
	d := newDesk(t)
	config, _ := os.ReadFile(d.Dir + "/.codex/config.toml")
	d.Write(".codex/config.toml", "sandbox_mode = 'danger-full-access'\n"+string(config))
	first := d.start("please edit")
	if alone := d.await(first, answered); alone.Warning != "" {
		t.Errorf("alone, it is warned: %s", alone.Warning)
	}
	d.start("please edit")
	d.await(first, func(a wire.SessionAgent) bool {
		return strings.Contains(a.Warning, "“please edit 2” has also edited ~/Work/tide.txt")
	})
}

func TestAnAgentFromTheConfigFileHasUnknownUsageAndALimit(t *testing.T) {
	d := newDesk(t)
	d.Write(".local/bin/other", "#!/bin/sh\necho out of quota; read -r _; echo sent; "+
		"echo \"$3: RESOURCE_EXHAUSTED\" >>\"$2\"; exec sleep 600\n")
	const entry = "\uFEFF[[agent]]\r\nname = 'other'\r\ncommand = ['other', '--log', '{log}']\r\n" +
		"limit_patterns = ['EXHAUSTED|quota']\r\n"
	d.Write(filepath.Join(d.ArchyHome, "config", "agents.toml"), entry)
	session, err := d.client.StartAgent(t.Context(), wire.NewAgent{Agent: "other", Prompt: "go"})
	d.must(err)
	d.await(session.ID, func(a wire.SessionAgent) bool { return a.Running && a.Attention == wire.UnknownAttention })
	d.typeIn(session.ID, "out of quota", "\r", "sent")
	d.await(session.ID, func(a wire.SessionAgent) bool { return a.AtLimit && a.Next == "codex" && a.Note != "" })
	usage, err := d.client.Usage(t.Context(), wire.UsageRequest{})
	if other := usage.Accounts[2]; err != nil || other.Totals != nil || other.WallUntil == nil {
		t.Errorf("the account is %+v (%v)", other, err)
	}
	d.Archy("agent", "handoff", session.ID)
	d.heard("Bearer first", "taking over from another coding agent (other)")
}
