package claude

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// The choices that Claude Code has beside wire.Allow and wire.Deny.
const (
	denyAndStop  = "stop"
	allowSession = "session"
	allowEdits   = "edits"
	allowFolder  = "folder"
)

type object = map[string]any

// decision is a hook's answer, in Claude Code's form.
type decision struct {
	Behavior           string   `json:"behavior"`
	Message            string   `json:"message,omitempty"`
	Interrupt          bool     `json:"interrupt,omitempty"`
	UpdatedInput       object   `json:"updatedInput,omitempty"`
	UpdatedPermissions []object `json:"updatedPermissions,omitempty"`
}

// card is the step of a request that waits for the owner now.
type card struct {
	request   request
	ask       wire.Ask
	decisions map[string]decision // By choice, for an approval.
}

// newCard describes a request. Whatever we cannot show whole is left to the terminal.
func newCard(hookPID int, r request) card {
	id := talk.AskID(strconv.Itoa(hookPID), fmt.Sprint(r.Began.UnixNano()), strconv.Itoa(len(r.Answers)))
	c := card{request: r, ask: wire.Ask{ID: id, AskedAt: r.Began}}
	tool, input := r.field("tool_name").Str, r.field("tool_input")
	described := false
	switch {
	case len(input.Raw) > talk.MaxAskBytes || tool == "" || !input.IsObject():
	case tool == "AskUserQuestion":
		described = c.describeQuestion(input.Get("questions").Array())
	case tool == "Edit" || tool == "MultiEdit" || tool == "Write":
		described = c.describeEdit(input)
	case tool == "Bash" && hasOnly(input, "command", "description", "timeout", "run_in_background", unsandboxed):
		described = c.describeCommand(input)
	case tool != "ExitPlanMode":
		described = c.describeTool(tool, input)
	}

	if !described {
		c.ask = talk.TerminalAsk(id, r.Began)
	} else if c.ask.Kind != wire.QuestionAsk {
		c.offerChoices()
	}
	if tool == "ExitPlanMode" {
		c.ask.Title = "It has a plan for you to approve"
	}
	c.ask.Folder = markup.OneLine(r.field("cwd").Str)
	return c
}

// hasOnly reports whether an input has no field but these. A card of its own would leave any other out.
func hasOnly(input gjson.Result, names ...string) bool {
	for name := range input.Map() {
		if !slices.Contains(names, name) {
			return false
		}
	}
	return true
}

const unsandboxed = "dangerouslyDisableSandbox"

func (c *card) describeCommand(input gjson.Result) bool {
	command := input.Get("command").Str
	how := ""
	if input.Get("run_in_background").Bool() {
		how += " in the background"
	}
	if input.Get(unsandboxed).Bool() {
		how += " outside its sandbox"
	}
	c.ask.Kind, c.ask.Title = wire.CommandAsk, "Run this command"+how+"?"
	c.ask.Detail, c.ask.Lines = markup.Spelled(command), markup.Exact("bash", command)
	c.ask.Reason = markup.Visible(input.Get("description").Str)
	return command != ""
}

func (c *card) describeTool(tool string, input gjson.Result) bool {
	whole := strings.TrimSpace(input.Get("@pretty").Raw)
	c.ask.Kind, c.ask.Title = wire.ToolAsk, "Use "+markup.OneLine(tool)+"?"
	c.ask.Detail, c.ask.Lines = markup.Spelled(whole), markup.Exact("json", whole)
	return true
}

func (c *card) offer(choice wire.AskChoice, d decision) {
	if _, taken := c.decisions[choice.ID]; !taken {
		c.decisions[choice.ID] = d
		c.ask.Choices = append(c.ask.Choices, choice)
	}
}

func (c *card) offerChoices() {
	const denied = "The user denied this."
	c.decisions = map[string]decision{}
	c.offer(wire.AskChoice{ID: wire.Allow, Label: "Allow"}, decision{Behavior: "allow"})
	c.offer(wire.AskChoice{ID: wire.Deny, Label: "Deny", Detail: "Claude Code carries on without it."},
		decision{Behavior: "deny", Message: denied})
	c.offer(wire.AskChoice{ID: denyAndStop, Label: "Deny and stop", Detail: "Claude Code waits for your next prompt."},
		decision{Behavior: "deny", Message: denied, Interrupt: true})
	for _, suggestion := range c.request.field("permission_suggestions").Array() {
		c.offerLasting(suggestion)
	}
}

// offerLasting offers one of Claude Code's suggestions. The permission is built from what the choice says
// and nothing else, and lasts only as long as the process, so that no settings file is written.
func (c *card) offerLasting(suggestion gjson.Result) {
	kind := suggestion.Get("type").Str
	permission := object{"type": kind, "destination": "session"}
	choice := wire.AskChoice{Lasting: true}
	var names []string
	switch {
	case kind == "addRules" && suggestion.Get("behavior").Str == "allow":
		var rules []object
		for _, suggested := range suggestion.Get("rules").Array() {
			tool, content := suggested.Get("toolName").Str, suggested.Get("ruleContent").Str
			rule, name := object{"toolName": tool}, tool+" on anything"
			if content != "" {
				rule["ruleContent"], name = content, tool+" on “"+content+"”"
			}
			rules, names = append(rules, rule), append(names, name)
		}
		permission["rules"], permission["behavior"] = rules, "allow"
		choice.ID, choice.Label, choice.Detail = allowSession, "Allow for this session", "uses %s without asking"
	case kind == "addDirectories":
		for _, folder := range suggestion.Get("directories").Array() {
			names = append(names, folder.Str)
		}
		permission["directories"] = names
		choice.ID, choice.Label, choice.Detail = allowFolder, "Allow this folder", "counts %s as its workspace"
	case kind == "setMode" && suggestion.Get("mode").Str == "acceptEdits":
		names = []string{"mkdir, mv and rm"}
		permission["mode"] = "acceptEdits"
		choice.ID, choice.Label = allowEdits, "Allow all edits"
		choice.Detail = "edits its workspace without asking, also with commands such as %s"
	}
	if len(names) == 0 {
		return
	}
	what := fmt.Sprintf(choice.Detail, markup.OneLine(strings.Join(names, " and ")))
	choice.Detail = "Claude Code " + what + ", until it quits."
	c.offer(choice, decision{Behavior: "allow", UpdatedPermissions: []object{permission}})
}

// describeQuestion shows the first question that has no answer yet.
func (c *card) describeQuestion(questions []gjson.Result) bool {
	step := len(c.request.Answers)
	if step >= len(questions) {
		return false
	}
	question := questions[step]
	c.ask.Kind, c.ask.Title = wire.QuestionAsk, "A question"
	if len(questions) > 1 {
		c.ask.Title = fmt.Sprintf("Question %d of %d", step+1, len(questions))
	}
	c.ask.Detail = markup.Visible(question.Get("question").Str)
	c.ask.TakesText = true
	c.ask.Several = question.Get("multiSelect").Bool()
	for n, option := range question.Get("options").Array() {
		detail := strings.TrimSpace(option.Get("description").Str + "\n" + option.Get("preview").Str)
		c.ask.Choices = append(c.ask.Choices, wire.AskChoice{
			ID:     strconv.Itoa(n + 1),
			Label:  markup.Visible(option.Get("label").Str),
			Detail: markup.Visible(detail),
		})
	}
	return c.ask.Detail != ""
}

// instruction returns what to tell the hook for an answer that fits the card, and whether that allows the call.
func (c card) instruction(answer wire.AskAnswer) (told instruction, allows bool) {
	told.Step = len(c.request.Answers)
	var d decision
	if c.ask.Kind == wire.QuestionAsk {
		told.Answer = c.inWords(answer)
		d = c.withAnswers(append(slices.Clone(c.request.Answers), told.Answer))
	} else {
		d = c.decisions[answer.Choices[0]]
	}
	if d.Behavior != "" {
		told.Decision, _ = json.Marshal(d) // It holds only what JSON gave.
	}
	return told, d.Behavior == "allow"
}

func (c card) inWords(answer wire.AskAnswer) string {
	if len(answer.Choices) == 0 {
		return answer.Text
	}
	question := c.request.field("tool_input.questions").Array()[len(c.request.Answers)]
	var labels []string
	for n, option := range question.Get("options").Array() {
		if slices.Contains(answer.Choices, strconv.Itoa(n+1)) {
			labels = append(labels, option.Get("label").Str)
		}
	}
	return strings.Join(labels, ", ")
}

// withAnswers returns the decision that gives Claude Code its answers, or none while some are missing.
func (c card) withAnswers(answers []string) decision {
	questions := c.request.field("tool_input.questions").Array()
	if len(answers) < len(questions) {
		return decision{}
	}
	byQuestion := map[string]string{}
	for n, question := range questions {
		byQuestion[question.Get("question").Str] = answers[n]
	}
	input := c.request.field("tool_input").Value().(object)
	input["answers"] = byQuestion
	return decision{Behavior: "allow", UpdatedInput: input}
}
