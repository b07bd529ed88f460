package hook

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const largestRequest = 32 << 20

// halfPairs lets half of a surrogate pair pass, which a client writes when it has cut a text.
var halfPairs = jsontext.AllowInvalidUTF8(true)

// message has the members of a client's request.
type message struct{ jsonio.Object }

func unreadable(cause string) error {
	return fmt.Errorf("the request %s; if that goes on, run mcp-checkup hook install again, or update mcp-checkup", cause)
}

// readMessage parses a request. After an error it still returns the members before the fault, which may show how to word the refusal.
func readMessage(data []byte) (message, error) {
	text := asUTF8(data)
	m := leadingMembers(text)
	switch {
	case len(data) > largestRequest:
		return m, fmt.Errorf("the request passes the limit of %d MiB; "+
			"make a call with smaller arguments or a smaller result", largestRequest>>20)
	case len(text) == 0:
		return m, unreadable("is empty")
	case !utf8.Valid(text):
		return m, unreadable("is neither UTF-8 nor UTF-16")
	}
	if flaw := flawOfObject(text); flaw != "" {
		return m, unreadable(flaw)
	}
	return m, nil
}

// asUTF8 undoes what PowerShell does to a pipe: UTF-16, and none, one or two byte order marks.
func asUTF8(data []byte) []byte {
	var unmarked transform.Transformer = transform.Nop
	if len(data) > 1 && data[1] == 0 {
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(unmarked), data)
	return bytes.Trim(text, "\ufeff \t\r\n")
}

// flawOfObject refuses a repeated key, since the tool might take the value that we have not judged.
func flawOfObject(text jsontext.Value) string {
	switch {
	case text.Kind() == '{' && text.IsValid(halfPairs):
		return ""
	case text.Kind() == '{' && jsonio.IsValid(text):
		return "repeats a key"
	}
	return "is not one whole JSON object"
}

// leadingMembers leaves out a key that is repeated.
func leadingMembers(text []byte) message {
	m, decoder := message{jsonio.Object{}}, jsontext.NewDecoder(bytes.NewBuffer(text), jsonio.Lenient)
	if start, err := decoder.ReadToken(); err != nil || start.Kind() != '{' {
		return m
	}
	for seen := map[string]bool{}; decoder.PeekKind() == '"'; {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		key := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			break
		}
		if m.Object[key] = sdk.RawJSON(value.Clone()); seen[key] {
			delete(m.Object, key)
		}
		seen[key] = true
	}
	return m
}

// first returns the first of these members that there is, or nil.
func (m message) first(keys ...string) sdk.RawJSON {
	for _, key := range keys {
		if value := m.Object[key]; value != nil {
			return value
		}
	}
	return nil
}

func (m message) has(keys ...string) bool { return m.first(keys...) != nil }

func (m message) text(keys ...string) (text string) {
	_ = jsonio.Decode(m.first(keys...), &text)
	return text
}

func (m message) event() string { return m.text("hook_event_name", "hookEventName") }

// argumentsOf returns an object. Some clients send it inside a string, and a tool such as apply_patch takes bare text.
func argumentsOf(value sdk.RawJSON, isMCP bool) (sdk.RawJSON, error) {
	var text string
	switch kind := jsontext.Value(value).Kind(); {
	case value == nil:
		return nil, unreadable("lacks the tool's arguments")
	case kind == '{':
		return value, nil
	case jsonio.Decode(value, &text) == nil && text == "":
		return sdk.RawJSON("{}"), nil
	case !isMCP && !strings.HasPrefix(strings.TrimSpace(text), "{"):
		return jsonio.Encode(jsonio.Object{"input": value}), nil
	}
	if flaw := flawOfObject(jsontext.Value(text)); flaw != "" {
		return nil, unreadable("has a text of arguments that " + flaw)
	}
	return sdk.RawJSON(strings.TrimSpace(text)), nil
}

// errNoEvent is for a request that might be about any moment.
var errNoEvent = errors.New("the request names no event; check that the hook's command names the right client, or update mcp-checkup")
