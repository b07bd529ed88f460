package pysource

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// maxJSONDepth also ends a dictionary that holds itself.
const maxJSONDepth = 100

// encoder writes values as JSON. It leaves out what is unknown, and records that it did.
type encoder struct {
	reader  *reader
	out     []byte
	doubts  []string
	vaguely bool // something is unknown, and no sentence says why
}

var partPhrases = map[string]string{"inputSchema": "input schema", "annotations": "set of annotations", "arguments": "list of arguments"}

// encodePart returns one member of a definition, or nil if it is unknown, and the sentences for its Gaps.
func (r *reader) encodePart(key string, v value) (text []byte, doubts []string) {
	phrase := cmp.Or(partPhrases[key], key)
	v = r.prose(v)
	if !isText(v) && phrase == key {
		v = nil
	}
	e := &encoder{reader: r}
	if !r.attempt(func() { e.value(v, 0) }) {
		if key == "inputSchema" {
			text = []byte(`{"type":"object"}`)
		}
		return text, []string{"The " + phrase + " is too large to write out."}
	}
	switch {
	case len(e.out) == 0:
		return nil, []string{"The " + phrase + " depends on run-time data or on code outside the source."}
	case e.vaguely:
		e.doubts = append(e.doubts, "Part of the "+phrase+" depends on run-time data or on code outside the source.")
	}
	return e.out, e.doubts
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text, jsonio.Lenient, jsontext.EscapeForJS(true)) // a string cannot fail
	return quoted
}

func (e *encoder) value(v value, depth int) (written bool) {
	e.reader.spend(2)
	e.reader.spendOn(v)
	start := len(e.out)
	switch v := unless(depth > maxJSONDepth, plain(v)).(type) {
	case none:
		e.out = append(e.out, "null"...)
	case bool:
		e.out = strconv.AppendBool(e.out, v)
	case int64:
		e.out = strconv.AppendInt(e.out, v, 10)
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			e.out = append(e.out, formatFloat(v)...)
		}
	case string:
		e.out = append(e.out, quote(v)...)
	case partial:
		e.out, e.vaguely = append(e.out, quote(string(v))...), true
	case *list:
		e.vaguely = e.vaguely || v.open
		e.members("[]", v.items, func(item value) bool { return e.value(item, depth+1) })
	case *dict:
		e.object(v, depth)
	}
	e.vaguely = e.vaguely || len(e.out) == start
	return len(e.out) > start
}

func (e *encoder) object(d *dict, depth int) {
	if d.why != "" {
		e.doubts = append(e.doubts, d.why)
	}
	e.vaguely = e.vaguely || d.open && d.why == ""
	e.members("{}", d.keys, func(key value) bool {
		e.reader.spendOn(key)
		name, ok := plain(key).(string)
		e.out, e.vaguely = fmt.Appendf(e.out, "%s:", quote(name)), e.vaguely || !ok
		if name == "description" || name == "title" {
			return e.value(e.reader.prose(d.get(key)), depth+1)
		}
		return ok && e.value(d.get(key), depth+1)
	})
}

func (e *encoder) members(brackets string, items []value, write func(value) bool) {
	e.out = append(e.out, brackets[0])
	for _, item := range items {
		if start := len(e.out); write(item) {
			e.out = append(e.out, ',')
		} else {
			e.out = e.out[:start]
		}
	}
	e.out = append(bytes.TrimSuffix(e.out, []byte(",")), brackets[1])
}
