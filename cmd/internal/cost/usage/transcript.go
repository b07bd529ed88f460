package usage

import (
	"cmp"
	"maps"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
)

// transcript is what has been read from one transcript file.
type transcript struct {
	since        time.Time
	skipsResults bool
	// now is the time of the last record that had one, and at first that of the file.
	now time.Time

	session, project string
	isSubagent       bool
	first            time.Time
	tools, skills    map[name]bool
	calls            map[string]*call
	torn, unknown    int
	// handOver receives each conversation of the file but the last.
	handOver func(*transcript)
}

// enter switches to a conversation. A file may hold several, because a fork begins with its parent's. The tools on offer carry over.
func (t *transcript) enter(session, project string) {
	if t.session != "" && t.session != session {
		ended := *t
		ended.tools, ended.skills, ended.torn, ended.unknown = maps.Clone(t.tools), maps.Clone(t.skills), 0, 0
		t.handOver(&ended)
		t.first, t.calls, t.project = time.Time{}, map[string]*call{}, cmp.Or(project, t.project)
	}
	t.session = session
}

func (t *transcript) at(timestamp string) {
	if parsed, err := time.Parse(time.RFC3339, timestamp); err == nil {
		t.now = parsed
	}
}

func (t *transcript) isRecent() bool { return !t.now.Before(t.since) }

// answered notes a turn of the model, without which nothing could have been called.
func (t *transcript) answered() {
	if t.first.IsZero() && t.isRecent() {
		t.first = t.now
	}
}

// called returns nil for a call from before the period. A call without an id is told apart by its time.
func (t *transcript) called(id string, what name) *call {
	if id == "" {
		id = t.now.String()
	}
	known, now := t.calls[id], instant(t.now.UnixMilli())
	switch {
	case !t.isRecent() && known == nil:
		return nil
	case known != nil && known.kind == joinedTool && what.kind == splitTool:
		known.name = &what
	case known == nil:
		t.calls[id] = &call{name: &what, began: now, ended: now}
	case known.identity() != what.identity():
		t.calls[id+" "+known.identity()], t.calls[id] = known, &call{name: &what, began: now, ended: now}
	}
	return t.calls[id]
}

// finish counts a result once, however often it is written.
func (t *transcript) finish(c *call, result jsontext.Value) {
	if c == nil || c.tokens > 0 || len(result) == 0 {
		return
	}
	if c.ended = instant(t.now.UnixMilli()); !t.skipsResults {
		var value any
		_ = jsonio.Decode(result, &value)
		c.tokens = tokensOf(value)
	}
}

var resultKeys = []string{"text", "content", "resource", "functionResponse", "response", "output", "error", "message", "Ok", "Err"}

// tokensOf counts the texts of a result, in any client's wrapping. An image is not counted.
func tokensOf(value any) (count int) {
	switch value := value.(type) {
	case string:
		return tokens.Count(value)
	case []any:
		for _, element := range value {
			count += tokensOf(element)
		}
	case map[string]any:
		for _, key := range resultKeys {
			count += tokensOf(value[key])
		}
		if structured := value["structuredContent"]; count == 0 && structured != nil {
			return tokens.Count(string(jsonio.Encode(structured)))
		}
	}
	return count
}

func offered(set *map[name]bool, names ...name) {
	if *set == nil {
		*set = map[name]bool{}
	}
	for _, name := range names {
		(*set)[name] = true
	}
}

// textOf returns "" for a value that is no string.
func textOf(value jsontext.Value) (text string) {
	_ = jsonio.Decode(value, &text)
	return text
}

func argument(arguments jsontext.Value, key string) string {
	return jsonio.ObjectOf([]byte(arguments)).Text(key)
}

// element returns a copy of what stands between <tag> and </tag>, or "".
func element(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	if inner, _, isClosed := strings.Cut(rest, "</"+tag+">"); isClosed {
		return strings.Clone(strings.TrimSpace(inner))
	}
	return ""
}
