package ondemand

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// room bounds what one connection's results may take. They are held in memory, as they may hold secrets.
	room = 256 << 20
	// keptFor is how long an unread result is kept even if its room is needed.
	keptFor = 24 * time.Hour
)

// Results holds the results that were cut for one connection. The zero value is ready for use.
type Results struct {
	mutex sync.Mutex
	byID  map[string]*stored
	size  int
}

type stored struct {
	text     string
	lastRead time.Time
}

// IsCapped is false for a tool whose results an MCP App needs whole.
func IsCapped(definition sdk.RawJSON) bool {
	app := mcpapps.Read(definition)
	return app.ResourceURI == "" && !app.IsAppOnly()
}

// Cap puts the head of a result's text in the place of all of it, if that has more tokens than the limit. Images and links stay.
// Where there is no room to keep the rest, the result passes whole.
func (r *Results) Cap(result sdk.RawJSON, limit int) sdk.RawJSON {
	if limit == 0 || len(result) <= limit {
		return result
	}
	object := jsonio.ObjectOf(result)
	text, others := splitText(object)
	head := headOf(text, limit)
	if len(head) == len(text) {
		return result
	}
	id := r.keep(text)
	if id == "" {
		return result
	}
	delete(object, "structuredContent")
	object["content"] = jsonio.Encode(slices.Concat([]sdk.RawJSON{textBlock(head)}, others, []sdk.RawJSON{wayOn(id, len(head), len(text))}))
	return jsonio.Encode(object)
}

// splitText joins all that is text in a result, and returns its other blocks. Structured content that only repeats them is left out.
func splitText(result jsonio.Object) (_ string, others []sdk.RawJSON) {
	var blocks []sdk.RawJSON
	var texts []string
	_ = jsonio.Decode(result["content"], &blocks)
	for _, block := range blocks {
		switch fields := jsonio.ObjectOf(block); {
		case fields.Text("type") == "text":
			texts = append(texts, fields.Text("text"))
		case jsonio.ObjectOf(fields["resource"])["text"] != nil:
			texts = append(texts, string(fields["resource"]))
		default:
			others = append(others, block)
		}
	}
	if structured := result["structuredContent"]; structured != nil {
		if !slices.ContainsFunc(append(slices.Clone(texts), string(result["content"])), repeats(structured)) {
			texts = append(texts, string(structured))
		}
	}
	return strings.Join(texts, "\n\n"), others
}

// repeats is true of a text that is the structured content as JSON, or its only member.
func repeats(structured sdk.RawJSON) func(text string) bool {
	compact := func(value []byte) string {
		copied := jsontext.Value(slices.Clone(value))
		if copied.Format(jsontext.ReorderRawObjects(true)) != nil {
			return string(value)
		}
		return string(copied)
	}
	forms := []string{compact(structured)}
	if members := jsonio.ObjectOf(structured); len(members) == 1 {
		for key, value := range members {
			forms = append(forms, compact(value), cmp.Or(members.Text(key), forms[0]))
		}
	}
	return func(text string) bool {
		return slices.Contains(forms, text) || slices.Contains(forms, compact([]byte(text)))
	}
}

// headOf returns as much of a text as the limit allows, up to the end of a line if one is near.
func headOf(text string, limit int) string {
	const mostBytesInToken = 16
	end := min(len(text), min(limit, len(text))*mostBytesInToken)
	for end > utf8.UTFMax {
		count := tokens.Count(text[:end])
		if count <= limit {
			break
		}
		end = max(min(end-1, int(float64(end)*float64(limit)/float64(count))), utf8.UTFMax)
	}
	if end == len(text) {
		return text
	}
	if line := strings.LastIndexByte(text[:end], '\n'); line > end*3/4 {
		return text[:line+1]
	}
	for end > 1 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

func wayOn(id string, offset, length int) sdk.RawJSON {
	return textBlock(fmt.Sprintf(`Note from mcp-checkup: this result is cut after %d of its %d bytes. `+
		`For more, call %s with {"id": %q, "offset": %[1]d}.`, offset, length, ReadOn, id))
}

func (r *Results) keep(text string) (id string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for id, old := range r.byID {
		if r.size+len(text) > room && time.Since(old.lastRead) > keptFor {
			delete(r.byID, id)
			r.size -= len(old.text)
		}
	}
	if r.size+len(text) > room {
		return ""
	}
	if r.byID == nil {
		r.byID = map[string]*stored{}
	}
	id = strings.ToLower(rand.Text()[:12])
	r.byID[id], r.size = &stored{text, time.Now()}, r.size+len(text)
	return id
}

// Answer serves [ReadOn]. Its error is the caller's fault, and meant for the model.
func (r *Results) Answer(arguments sdk.RawJSON, limit int) (sdk.RawJSON, error) {
	given := jsonio.ObjectOf(arguments)
	offset, err := strconv.Atoi(strings.Trim(string(given["offset"]), `"`))
	r.mutex.Lock()
	kept := r.byID[given.Text("id")]
	if kept != nil {
		kept.lastRead = time.Now()
	}
	r.mutex.Unlock()
	switch {
	case kept == nil:
		return nil, errors.New("this connection has no result with that id; make the call again")
	case err != nil || offset < 0 || offset >= len(kept.text):
		return nil, fmt.Errorf("give an offset from 0 to %d", len(kept.text)-1)
	}
	for offset > 0 && !utf8.RuneStart(kept.text[offset]) {
		offset--
	}
	head := headOf(kept.text[offset:], limit)
	blocks := []sdk.RawJSON{textBlock(head)}
	if offset += len(head); offset < len(kept.text) {
		blocks = append(blocks, wayOn(given.Text("id"), offset, len(kept.text)))
	}
	return jsonio.Encode(map[string]any{"content": blocks}), nil
}
