// Package transcript reads a conversation from its agent's own log, a page at a time, ready to draw.
// It reads backwards, so a page costs the same however long the conversation is.
package transcript

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/markup"
)

const (
	defaultPage = 30
	// maxPageBytes ends a page of large messages early.
	maxPageBytes = 1 << 20
	// turnReach bounds the search for the turn of a page's first messages, which some logs never name.
	turnReach = 1 << 20
)

// entry is a message that has been found, but not yet made ready to draw, which costs far more.
type entry struct {
	id, turn string
	at       time.Time
	// sources are the JSON values that it is made from. They identify it in the cache, and are searched first.
	sources []string
	build   func() wire.Message
}

// format reads one agent's log, from the newest line to the oldest.
type format interface {
	// read returns a line's entries, oldest first.
	read(line logLine) []entry
	// turnOf returns the turn that a line names, for the later lines that name none.
	turnOf(line logLine) string
	// unfinished returns the end of the lines that earlier ones still need, or 0.
	unfinished() int64
}

// place is where a page ends, and the one before it begins.
type place struct {
	ancestor int   // 0 in the conversation's own log, 1 in the one that it was forked from, and so on.
	offset   int64 // Lines before this are still to be shown.
	needed   int64 // Lines from offset to here have been shown, but hold the results of earlier calls.
}

const placeFormat = "%d.%d.%d"

// Page returns messages, oldest first, and the request's Before for the page before them, or "".
// A log that is not there yet, or is of an agent whose format is unknown, has none.
// Messages share memory with those of other calls, so their blocks and edits must not be changed.
func Page(agent, logFile string, request wire.ChatRequest) (messages []wire.Message, earlier string, err error) {
	p := pager{limit: min(request.Limit, wire.MaxChatPage), search: strings.ToLower(request.Search)}
	if p.limit <= 0 {
		p.limit = defaultPage
	}
	if request.Before != "" {
		_, err := fmt.Sscanf(request.Before, placeFormat, &p.from.ancestor, &p.from.offset, &p.from.needed)
		if err != nil || min(int64(p.from.ancestor), p.from.offset, p.from.needed) < 0 {
			return nil, "", wire.Errorf(wire.Invalid, "That names no page of a conversation. Start from the newest.")
		}
		p.resuming = true
	}
	switch agent {
	case agents.CodexName:
		p.format = codexFormat{}
	case agents.ClaudeName:
		p.format = newClaudeFormat(!p.resuming)
	default:
		return nil, "", nil
	}

	earlier, err = p.readLogs(logFile)
	if err != nil {
		return nil, "", fmt.Errorf("reading the conversation's log: %w", err)
	}
	slices.Reverse(p.messages)
	return p.messages, earlier, nil
}

// pager gathers one page.
type pager struct {
	format   format
	limit    int
	search   string // In lower case.
	from     place
	resuming bool

	messages []wire.Message // Newest first.
	size     int
	turnless int // How many of the last messages have no turn yet.
}

// readLogs reads a log and then its ancestors, until the page is full.
func (p *pager) readLogs(logFile string) (earlier string, err error) {
	const maxAncestors = 100
	part := history{file: logFile}
	for ancestor := 0; part.file != "" && ancestor < maxAncestors; ancestor++ {
		log, err := openLog(part.file)
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return "", err
		}
		if ancestor >= p.from.ancestor {
			earlier, err = p.readLog(log, part, ancestor)
		}
		if earlier == "" {
			part = log.base()
		}
		log.close()
		if earlier != "" || err != nil {
			return earlier, err
		}
	}
	return "", nil
}

func (p *pager) readLog(log *log, part history, ancestor int) (earlier string, err error) {
	end := log.size
	if part.endOffset > 0 {
		end = min(end, part.endOffset)
	}
	shownFrom := end
	if p.resuming && ancestor == p.from.ancestor {
		shownFrom = min(end, p.from.offset)
		end = min(end, max(p.from.offset, p.from.needed))
	}

	lines := backward{source: log, start: end}
	var pageStart int64
	for {
		line, err := lines.previous()
		if errors.Is(err, io.EOF) {
			return earlier, nil
		} else if err != nil {
			return "", err
		}
		if part.endOrdinal > 0 && gjson.Get(line.text, "ordinal").Int() >= part.endOrdinal {
			continue
		}
		if p.turnless > 0 {
			p.setTurn(p.format.turnOf(line))
		}
		if earlier == "" {
			needed := p.format.unfinished()
			entries := p.format.read(line)
			switch {
			case line.offset >= shownFrom:
			case !p.full():
				p.add(entries)
			case len(entries) > 0:
				earlier = fmt.Sprintf(placeFormat, ancestor, line.end, needed)
				pageStart = line.end
			}
		}
		if earlier != "" && (p.turnless == 0 || pageStart-line.offset > turnReach) {
			return earlier, nil
		}
	}
}

func (p *pager) full() bool { return len(p.messages) >= p.limit || p.size > maxPageBytes }

func (p *pager) setTurn(turn string) {
	for ; turn != "" && p.turnless > 0; p.turnless-- {
		message := &p.messages[len(p.messages)-p.turnless]
		if message.Turn == "" {
			message.Turn = markup.OneLine(turn)
		}
	}
}

func (p *pager) add(entries []entry) {
	for _, e := range slices.Backward(entries) {
		mentions := func(source string) bool { return p.mentions(gjson.Parse(source)) }
		if p.search != "" && !slices.ContainsFunc(e.sources, mentions) {
			continue
		}
		message := rendered.get(e)
		message.ID, message.Turn, message.At = markup.OneLine(e.id), markup.OneLine(e.turn), e.at
		// An item that was written twice is shown as it was last.
		repeated := func(other wire.Message) bool { return other.ID == message.ID && other.Turn == message.Turn }
		if message.Text == "" && message.Files == nil || !p.matches(message) ||
			slices.ContainsFunc(p.messages, repeated) {
			continue
		}
		p.messages = append(p.messages, message)
		p.size += sizeOf(message)
		if e.turn == "" || p.turnless > 0 {
			p.turnless++
		}
	}
}

// mentions reports whether any string or name in a JSON value holds what is searched for.
func (p *pager) mentions(value gjson.Result) (found bool) {
	if value.Type != gjson.JSON {
		return p.holds(value.Str)
	}
	value.ForEach(func(name, member gjson.Result) bool {
		found = p.holds(name.Str) || p.mentions(member)
		return !found
	})
	return found
}

// matches reports whether a message shows what is searched for.
func (p *pager) matches(message wire.Message) bool {
	if p.search == "" || p.holds(message.Text) || p.holds(message.Output) {
		return true
	}
	inLine := func(line wire.DiffLine) bool { return p.holds(line.Spans.String()) }
	return slices.ContainsFunc(message.Edits, func(edit wire.FileEdit) bool {
		return slices.ContainsFunc(edit.Lines, inLine)
	})
}

func (p *pager) holds(text string) bool { return strings.Contains(strings.ToLower(text), p.search) }

func sizeOf(message wire.Message) int {
	size := len(message.Text) + len(message.Output)
	for _, edit := range message.Edits {
		for _, line := range edit.Lines {
			for _, span := range line.Spans {
				size += len(span.Text)
			}
		}
	}
	return size
}

// lineEntry starts an entry that has no id of its own, and is made from a whole line.
func lineEntry(line logLine) entry {
	at, _ := time.Parse(time.RFC3339, gjson.Get(line.text, "timestamp").Str)
	return entry{id: fmt.Sprint("line-", line.offset, "-", at.UnixMilli()), at: at, sources: []string{line.text}}
}

// notice returns an entry that says something in our own words.
func (e entry) notice(text string) []entry {
	e.sources = []string{string(gjson.AppendJSONString(nil, text))}
	e.build = func() wire.Message { return Notice(text) }
	return []entry{e}
}

const (
	stoppedNotice   = "Stopped"
	compactedNotice = "The conversation was summarised, to make room."
	tooLargeNotice  = "A message is too large to show here."
)
