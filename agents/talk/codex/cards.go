package codex

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/agents/talk/transcript"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// The choices that Codex has beside wire.Allow and wire.Deny.
const (
	denyAndStop  = "stop"
	allowSession = "session"
	allowAlways  = "always"
	blockHost    = "block"
)

// describe makes a request's cards. Whatever we cannot show whole is left to the terminal.
func (r *request) describe(method string, params gjson.Result) []step {
	id := talk.AskID(r.thread.id, r.turn, params.Get("itemId").Str, params.Get("approvalId").Str, r.rpcID)
	var steps []step
	if len(params.Raw) <= talk.MaxAskBytes {
		switch method {
		case "item/commandExecution/requestApproval":
			steps = r.describeCommand(id, params)
		case "item/fileChange/requestApproval":
			steps = r.describeEdit(id, params)
		case "item/tool/requestUserInput":
			steps = describeQuestions(id, params)
		}
	}
	if len(steps) == 0 {
		return []step{{ask: talk.TerminalAsk(id, time.Now())}}
	}
	return steps
}

// approval begins the card of a request that can be allowed or denied.
func (r *request) approval(id string, kind wire.AskKind, title string, params gjson.Result) step {
	s := step{decisions: map[string]string{}, ask: wire.Ask{
		ID:      id,
		Kind:    kind,
		Title:   title,
		Reason:  markup.Visible(params.Get("reason").Str),
		Folder:  markup.OneLine(cmp.Or(params.Get("cwd").Str, r.thread.folder)),
		AskedAt: time.Now(),
	}}
	s.offer(`"accept"`, wire.AskChoice{ID: wire.Allow, Label: "Allow"})
	s.offer(`"decline"`, wire.AskChoice{ID: wire.Deny, Label: "Deny", Detail: "Codex carries on without it."})
	s.offer(
		`"cancel"`,
		wire.AskChoice{ID: denyAndStop, Label: "Deny and stop", Detail: "Codex waits for your next prompt."},
	)
	return s
}

func (s *step) offer(decision string, choice wire.AskChoice) {
	if s.decisions[choice.ID] == "" {
		s.decisions[choice.ID] = decision
		s.ask.Choices = append(s.ask.Choices, choice)
	}
}

func (s *step) offerLasting(decision, id, label, detail string) {
	s.offer(decision, wire.AskChoice{ID: id, Label: label, Detail: markup.Spelled(detail), Lasting: true})
}

func (r *request) describeCommand(id string, params gjson.Result) []step {
	command := transcript.ShellCommand(params.Get("command").Str)
	host := params.Get("networkApprovalContext.host").Str
	if params.Get("kind").Str != "command" || params.Get("additionalPermissions").IsObject() || command+host == "" {
		return nil
	}

	title := "Run this command?"
	again := "Codex runs this same command again without asking, until it quits."
	if host != "" {
		title = "Connect to " + markup.OneLine(host) + "?"
		again = "Codex connects to " + host + " without asking, until it quits."
	}
	s := r.approval(id, wire.CommandAsk, title, params)
	s.ask.Lines = markup.Exact("bash", cmp.Or(command, host))
	s.ask.Detail = markup.Spelled(cmp.Or(command, host))

	for _, decision := range params.Get("availableDecisions").Array() {
		prefix := decision.Get("acceptWithExecpolicyAmendment.execpolicy_amendment")
		rule := decision.Get("applyNetworkPolicyAmendment.network_policy_amendment")
		switch {
		case decision.Str == "acceptForSession":
			s.offerLasting(decision.Raw, allowSession, "Allow for this session", again)
		case prefix.Exists():
			const detail = "From now on, in every project, Codex runs any command that starts with “%s” without asking."
			s.offerLasting(decision.Raw, allowAlways, "Always allow", fmt.Sprintf(detail, joinWords(prefix)))
		case rule.Get("action").Str == "allow":
			detail := "From now on Codex connects to " + rule.Get("host").Str + " without asking."
			s.offerLasting(decision.Raw, allowAlways, "Always allow", detail)
		case rule.Get("action").Str == "deny":
			s.offerLasting(decision.Raw, blockHost, "Always deny", "From now on "+rule.Get("host").Str+" is blocked.")
		}
	}
	return []step{s}
}

func joinWords(list gjson.Result) string {
	var words []string
	for _, word := range list.Array() {
		words = append(words, word.Str)
	}
	return shellquote.Join(words...)
}

func (r *request) describeEdit(id string, params gjson.Result) []step {
	if r.item == nil || len(r.item.raw.Raw) > talk.MaxAskBytes || params.Get("grantRoot").Str != "" {
		return nil
	}
	edits := transcript.CodexEdits([]byte(r.item.raw.Get("changes").Raw))
	title := "Change this file?"
	if len(edits) != 1 {
		title = fmt.Sprintf("Change these %d files?", len(edits))
	}
	s := r.approval(id, wire.EditAsk, title, params)
	s.ask.Edits = edits
	var names []string
	for _, edit := range edits {
		names = append(names, edit.Path)
	}
	s.ask.Detail = strings.Join(names, "\n")
	const detail = "Codex changes these same files again without asking, until it quits."
	s.offerLasting(`"acceptForSession"`, allowSession, "Allow for this session", detail)
	return []step{s}
}

func describeQuestions(id string, params gjson.Result) (steps []step) {
	questions := params.Get("questions").Array()
	for n, asked := range questions {
		s := step{
			key: asked.Get("id").Str,
			ask: questionAsk(talk.AskID(id, strconv.Itoa(n)), asked.Get("question").Str),
		}
		if len(questions) > 1 {
			s.ask.Title = fmt.Sprintf("Question %d of %d", n+1, len(questions))
		}
		for _, option := range asked.Get("options").Array() {
			label := option.Get("label").Str
			s.options = append(s.options, label)
			s.ask.Choices = append(s.ask.Choices, optionChoice(len(s.options), label, option.Get("description").Str))
		}
		s.ask.TakesText = asked.Get("isOther").Bool() || len(s.options) == 0
		s.ask.Secret = asked.Get("isSecret").Bool()
		steps = append(steps, s)
	}
	return steps
}
