package web

import (
	"slices"

	"archipelago-terminal/api/wire"
)

func (g *gateway) startAgent(c call, wanted wire.NewAgent) (any, error) {
	request := wire.NewAgent{RequestID: wanted.RequestID, Dir: wanted.Dir, Prompt: wanted.Prompt}
	return g.helper.StartAgent(c.Context(), request)
}

func (g *gateway) answerAsk(c call, answer wire.AskAnswer) (any, error) {
	return done(g.helper.AnswerAsk(c.Context(), c.id(), answer))
}

func (g *gateway) say(c call, prompt wire.Prompt) (any, error) {
	return done(g.helper.Say(c.Context(), c.id(), prompt))
}

func (g *gateway) stopTurn(c call, _ struct{}) (any, error) {
	return done(g.helper.StopTurn(c.Context(), c.id()))
}

func (g *gateway) draft(c call) (any, error) {
	return g.helper.Draft(c.Context(), c.id())
}

func (g *gateway) setDraft(c call, draft wire.Prompt) (any, error) {
	return done(g.helper.SetDraft(c.Context(), c.id(), draft))
}

func (g *gateway) phrases(c call) (any, error) {
	return g.helper.Phrases(c.Context(), c.id())
}

type snippet struct {
	Text  string
	Saved bool
}

func (g *gateway) setSnippet(c call, wanted snippet) (any, error) {
	return done(g.helper.SetSnippet(c.Context(), wanted.Text, wanted.Saved))
}

// chatPage adds the words of the question that a conversation offers.
type chatPage struct {
	wire.Chat
	Question *wire.Option `json:"question"`
}

func (g *gateway) chat(c call) (any, error) {
	subject := c.subject()
	request := wire.ChatRequest{
		Session: subject.Session, Run: subject.Run,
		Before: c.query("before"), Search: c.query("search"),
	}
	chat, err := g.helper.Chat(c.Context(), request)
	page := chatPage{Chat: chat}
	if i := slices.IndexFunc(wire.Questions, func(q wire.Option) bool { return q.Value == chat.Offer }); i >= 0 {
		page.Question = &wire.Questions[i]
	}
	return page, err
}

type consent struct {
	Question string
	Yes      bool
}

func (g *gateway) consent(c call, answer consent) (any, error) {
	return done(g.helper.Consent(c.Context(), answer.Question, answer.Yes))
}
