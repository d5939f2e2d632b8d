package agents

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"archipelago-terminal/agents/internal/jsonline"
	"archipelago-terminal/api/wire"
)

const (
	// burstGap is the longest pause between the lines of copied history. A model takes longer to answer.
	burstGap = time.Second
	// maxAncestors is far above the depth of real forks, and bounds what a log's context holds.
	maxAncestors = 256
)

// CodexContext is the part of a LogContext that only Codex's logs need. Its times are in Unix milliseconds.
type CodexContext struct {
	Thread    string   `json:"id,omitempty"`
	Ancestors []string `json:"an,omitempty"` // The threads whose history the log may repeat, nearest first.
	Began     int64    `json:"b,omitempty"`
	// AncestorBegan is when the nearest ancestor began, if the log says.
	AncestorBegan int64 `json:"ab,omitempty"`
	// BurstEnd is the last line of the unbroken run that opens the log, in which history is copied.
	BurstEnd int64 `json:"be,omitempty"`
	// TurnBegan is when the present turn began, if its id says.
	TurnBegan int64 `json:"tb,omitempty"`

	Recorded     bool        `json:"r,omitempty"` // It has a record for each response.
	Running      wire.Tokens `json:"n,omitzero"`  // The thread's running totals.
	FullestReset int64       `json:"u,omitempty"` // In Unix seconds.
	Family       string      `json:"f,omitempty"` // The first part of its former ids.
}

func (codexAdapter) Count(raw []byte, c *LogContext, found *Findings) bool {
	return countLine(raw, func(line jsonline.Value) bool {
		payload := line.Get("payload")
		switch line.Get("type").Text() {
		case "session_meta":
			c.readCodexMeta(stampOf(line), payload)
		case "turn_context":
			c.Model = keepText(c.Model, payload.Get("model"))
			c.Workspace = keepText(c.Workspace, payload.Get("cwd"))
			c.TurnBegan = timeInID(payload.Get("turn_id").Text())
		case "token_usage_record":
			return c.readCodexRecord(found, line)
		case "event_msg":
			return c.readCodexEvent(found, stampOf(line), payload)
		}
		return true
	})
}

// readCodexMeta uses only the first such line. A later one comes from the copied history of an ancestor.
func (c *LogContext) readCodexMeta(at time.Time, meta jsonline.Value) {
	id, forkedFrom := copyText(meta.Get("id")), copyText(meta.Get("forked_from_id"))
	if c.Thread == "" {
		c.Thread, c.Conversation, c.Workspace = id, id, copyText(meta.Get("cwd"))
		c.Began, c.BurstEnd = at.UnixMilli(), at.UnixMilli()
		c.Subagent = meta.Get("source").IsObject()
		if c.Subagent {
			parent := copyText(meta.Get("source").Get("subagent").Get("thread_spawn").Get("parent_thread_id"))
			c.Conversation = cmp.Or(copyText(meta.Get("session_id")), parent, id)
			c.Family = id
			c.addAncestor(parent)
		}
	} else if id != c.Thread {
		c.addAncestor(id)
		if began := stampOf(meta); c.AncestorBegan == 0 && !began.IsZero() {
			c.AncestorBegan = began.UnixMilli()
		}
	}
	c.addAncestor(forkedFrom)
	if !c.Subagent {
		c.Family = cmp.Or(forkedFrom, id)
	}
}

func (c *CodexContext) addAncestor(id string) {
	if id != "" && id != c.Thread && len(c.Ancestors) < maxAncestors && !slices.Contains(c.Ancestors, id) {
		c.Ancestors = append(c.Ancestors, id)
	}
}

// timeInID returns the Unix milliseconds at which a version 7 UUID was made, or 0 for any other id.
func timeInID(id string) int64 {
	if len(id) != 36 || id[14] != '7' {
		return 0
	}
	milliseconds, _ := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	return milliseconds
}

func (c *LogContext) readCodexEvent(found *Findings, at time.Time, event jsonline.Value) bool {
	switch event.Get("type").Text() {
	case "task_complete":
		if event.Get("error").IsObject() && codexIsLimited(gjson.Parse(event.Raw())) && !c.looksCopied(at) {
			found.refused(at, c.FullestReset)
		}
	case "token_count":
		c.extendBurst(at)
		if !c.looksCopied(at) { // A copied reading is older than its stamp.
			c.readCodexWindows(found, at, event.Get("rate_limits"))
		}
		return c.Recorded || c.readCodexTotal(found, at, event.Get("info"))
	}
	return true
}

func (c *LogContext) readCodexRecord(found *Findings, line jsonline.Value) bool {
	at, record := stampOf(line), line.Get("payload")
	responseID := record.Get("response_id").Text()
	c.Recorded, c.Model = true, keepText(c.Model, record.Get("model"))
	c.extendBurst(at)
	if found.WantFormerIDs {
		former := []string{record.Get("thread_id").Text(), responseID, line.Get("timestamp").Text()}
		found.FormerIDs = append(found.FormerIDs, strings.Clone(strings.Join(former, "")))
	}
	used := codexTokens(record.Get("usage"))
	if total := record.Get("thread_token_usage"); total.IsObject() {
		c.Running = codexTokens(total)
	} else {
		c.Running.Add(used)
	}
	replay := Replay{
		Mark:        markOf("record "+responseID, c.Running.Total, c.Running.Output),
		TotalMark:   markOf("", c.Running.Total, c.Running.Output),
		MaybeCopied: c.Ancestors != nil && !c.inOwnTurn(),
	}
	return c.codexAnswered(found, at, used, replay)
}

// readCodexTotal is for older logs, which have only a running total that repeats after a refusal or a compaction.
func (c *LogContext) readCodexTotal(found *Findings, at time.Time, info jsonline.Value) bool {
	total, last := info.Get("total_token_usage"), info.Get("last_token_usage")
	if !total.IsObject() && !last.IsObject() {
		return true
	}
	if found.WantFormerIDs {
		former := c.Family + " " + total.Get("total_tokens").Raw() + " " + total.Get("output_tokens").Raw()
		found.FormerIDs = append(found.FormerIDs, former)
	}
	before, used := c.Running, codexTokens(last)
	if total.IsObject() {
		c.Running = codexTokens(total)
	} else {
		c.Running.Add(used)
	}
	if c.Running.Total == before.Total {
		return true
	}
	if !last.IsObject() {
		used = growth(before, c.Running)
	}
	mark := markOf("", c.Running.Total, c.Running.Output)
	maybeCopied := c.Ancestors != nil && (!c.inOwnTurn() || c.inBurst(at))
	return c.codexAnswered(found, at, used, Replay{Mark: mark, TotalMark: mark, MaybeCopied: maybeCopied})
}

// growth returns what was used between two running totals. A total that falls has started again from zero.
func growth(before, after wire.Tokens) wire.Tokens {
	if after.Total < before.Total {
		return after
	}
	return wire.Tokens{
		Input:       max(after.Input-before.Input, 0),
		CachedInput: max(after.CachedInput-before.CachedInput, 0),
		CacheWrite:  max(after.CacheWrite-before.CacheWrite, 0),
		Output:      max(after.Output-before.Output, 0),
		Reasoning:   max(after.Reasoning-before.Reasoning, 0),
	}
}

func codexTokens(usage jsonline.Value) wire.Tokens {
	tokens := wire.Tokens{
		Input:       usage.Get("input_tokens").Int(),
		CachedInput: usage.Get("cached_input_tokens").Int(),
		CacheWrite:  usage.Get("cache_write_input_tokens").Int(),
		Output:      usage.Get("output_tokens").Int(),
		Reasoning:   usage.Get("reasoning_output_tokens").Int(),
	}
	tokens.Total = cmp.Or(usage.Get("total_tokens").Int(), tokens.Input+tokens.Output)
	return tokens
}

func (c *LogContext) codexAnswered(found *Findings, at time.Time, used wire.Tokens, replay Replay) bool {
	// The id leaves out the thread, so that a log copied under a new id adds nothing.
	place := strconv.FormatInt(at.UnixMilli(), 36)
	if c.looksCopied(at) {
		// Every copy gets one id, so the history of a deleted log still counts only once.
		place = c.Ancestors[len(c.Ancestors)-1]
		replay.AncestorAt = c.ancestorTime(at)
	}
	return found.answered(Response{
		ID: CodexName + " " + place + " " + strconv.FormatInt(replay.Mark, 36),
		At: at, AtInID: replay.AncestorAt.IsZero(),
		Conversation: c.Conversation, Workspace: c.Workspace, Model: c.Model,
		Tokens: used, Replay: replay,
	})
}

func (c *CodexContext) extendBurst(at time.Time) {
	if gap := at.UnixMilli() - c.BurstEnd; gap > 0 && gap < burstGap.Milliseconds() {
		c.BurstEnd = at.UnixMilli()
	}
}

// inBurst includes a line from before the log began, which has kept the time of its original.
func (c *CodexContext) inBurst(at time.Time) bool { return at.UnixMilli() <= c.BurstEnd }

func (c *CodexContext) turnIsDated() bool { return c.TurnBegan != 0 && timeInID(c.Thread) != 0 }

func (c *CodexContext) inOwnTurn() bool { return c.turnIsDated() && c.TurnBegan >= timeInID(c.Thread) }

// looksCopied judges a line by this log alone.
func (c *CodexContext) looksCopied(at time.Time) bool {
	if c.Ancestors == nil {
		return false
	}
	if c.turnIsDated() {
		return !c.inOwnTurn()
	}
	return c.inBurst(at)
}

// ancestorTime returns the best date that this log gives for the original of a copied line.
func (c *CodexContext) ancestorTime(at time.Time) time.Time {
	if at.UnixMilli() < c.Began {
		return at
	}
	for _, guess := range []int64{c.TurnBegan, c.AncestorBegan, timeInID(c.Ancestors[0])} {
		if guess > firstCodexLog && guess <= at.UnixMilli() {
			return time.UnixMilli(guess)
		}
	}
	return at
}

// firstCodexLog is the start of 2025. An id that holds an earlier time holds no time at all.
const firstCodexLog = 1_735_689_600_000

func (c *LogContext) readCodexWindows(found *Findings, at time.Time, limits jsonline.Value) {
	family, fullest := keepText(CodexName, limits.Get("limit_id")), -1.0
	for _, window := range []jsonline.Value{limits.Get("primary"), limits.Get("secondary")} {
		used := window.Get("used_percent")
		if !used.IsNumber() {
			continue
		}
		percent := used.Float()
		reset := cmp.Or(window.Get("resets_at").Int(), at.Unix()+window.Get("resets_in_seconds").Int())
		found.Read(wire.Window{
			Limit: family, Minutes: int(window.Get("window_minutes").Int()), Percent: percent,
			ResetsAt: time.Unix(reset, 0), ObservedAt: at,
		})
		if percent >= fullest {
			fullest, c.FullestReset = percent, reset
		}
	}
}
