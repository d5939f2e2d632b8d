package codex

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/talk"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

// Codex's default model asks in a message, and carries on. The answer is a prompt in a form of its own.
// Such a question waits until it is answered, or the owner says something else.

const (
	replyStart = "<send_user_message_question_reply>"
	replyEnd   = "</send_user_message_question_reply>"
)

// question is one that a message asked.
type question struct {
	ask       wire.Ask
	title     string
	options   []string
	reference string // How a reply names it.
}

// noteQuestions keeps the questions of a finished item, or drops those that it settles.
func (t *thread) noteQuestions(raw gjson.Result) {
	if raw.Get("type").Str == "userMessage" {
		t.settleQuestions(raw.Get(`content.#(type=="text").text`).Str)
		return
	}
	for n, asked := range raw.Get("questions").Array() {
		// It holds only plain values.
		reference, _ := json.Marshal([]any{"request_user_input_async", raw.Get("id").Str, n})
		q := question{title: asked.Get("title").Str, reference: string(reference)}
		q.ask = questionAsk(talk.AskID(t.id, q.reference), q.title)
		for _, option := range asked.Get("options").Array() {
			q.options = append(q.options, option.Str)
			q.ask.Choices = append(q.ask.Choices, optionChoice(len(q.options), option.Str, ""))
		}
		if !slices.ContainsFunc(t.questions, func(other question) bool { return other.ask.ID == q.ask.ID }) {
			t.questions = append(t.questions, q)
		}
	}
}

func (t *thread) settleQuestions(prompt string) {
	replies, isReply := strings.CutPrefix(strings.TrimSpace(prompt), replyStart)
	if !isReply {
		t.questions = nil
		return
	}
	for _, reference := range gjson.Get(strings.TrimSuffix(replies, replyEnd), "#.questionItemId").Array() {
		t.questions = slices.DeleteFunc(t.questions, func(q question) bool { return q.reference == reference.Str })
	}
}

func questionAsk(id, text string) wire.Ask {
	return wire.Ask{
		ID:        id,
		Kind:      wire.QuestionAsk,
		Title:     "A question",
		Detail:    markup.Visible(text),
		TakesText: true,
		AskedAt:   time.Now(),
	}
}

// optionChoice is a question's option, by its number from 1.
func optionChoice(number int, label, detail string) wire.AskChoice {
	return wire.AskChoice{ID: strconv.Itoa(number), Label: markup.Visible(label), Detail: markup.Visible(detail)}
}

// inWords returns the text of an answer to a question with these options.
func inWords(answer wire.AskAnswer, options []string) string {
	if len(answer.Choices) == 0 {
		return answer.Text
	}
	number, _ := strconv.Atoi(answer.Choices[0]) // It has been checked against the request.
	return options[number-1]
}

// answeredPath marks a question as answered. While a command runs, Codex holds a reply back without a trace,
// and a new helper would ask again.
func (l *Link) answeredPath(id string) string { return filepath.Join(l.Scope, "answered-"+id) }

// openQuestions are those of the conversation on the screen.
func (l *Link) openQuestions() (open []question) {
	if l.threads[l.shown] == nil {
		return nil
	}
	for _, q := range l.threads[l.shown].questions {
		if _, err := os.Stat(l.answeredPath(q.ask.ID)); err != nil {
			open = append(open, q)
		}
	}
	return open
}

func (l *Link) answerQuestion(ctx context.Context, id string, answer wire.AskAnswer) error {
	l.replying.Lock()
	defer l.replying.Unlock()
	l.mu.Lock()
	open := l.openQuestions()
	l.mu.Unlock()
	i := slices.IndexFunc(open, func(q question) bool { return q.ask.ID == id })
	if i < 0 {
		return talk.ErrAnswered
	}

	q := open[i]
	reply := object{"answer": inWords(answer, q.options), "question": q.title, "questionItemId": q.reference}
	replies, _ := json.Marshal([]object{reply}) // It holds only strings.
	if err := l.Say(ctx, wire.Prompt{Text: replyStart + "\n" + string(replies) + "\n" + replyEnd}); err != nil {
		return err
	}
	_ = os.WriteFile(l.answeredPath(id), nil, 0o600) // Without it, the question stays until Codex reads the reply.
	l.Changed()
	return nil
}
