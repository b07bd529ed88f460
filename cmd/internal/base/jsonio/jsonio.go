// Package jsonio reads and writes JSON as MCP's clients and servers do, and keeps what it is not asked to change.
package jsonio

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Lenient accepts repeated keys, of which the last wins, and text that is not UTF-8.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Decode reads JSON leniently, but matches the case of keys exactly.
func Decode(data []byte, into any) error { return json.Unmarshal(data, into, Lenient) }

// Encode writes a value that this program has built. Such a value can always be marshalled.
func Encode(value any) sdk.RawJSON {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.PreserveRawStrings(true), Lenient)
	if err != nil {
		panic(err)
	}
	return data
}

// EncodeStable is for bytes that are hashed or sealed, and so are spelled alike in every release:
// with the characters of markup escaped, and with null for a nil list or map.
func EncodeStable(value any) (sdk.RawJSON, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.PreserveRawStrings(true), Lenient,
		jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true))
}

// IsValid reports whether [Decode] can read the data.
func IsValid(data []byte) bool { return jsontext.Value(data).IsValid(Lenient) }

// Object is a JSON object whose members are left as they were spelled.
type Object map[string]sdk.RawJSON

// ObjectOf returns the members of an object, or an empty object for any other value.
func ObjectOf(value sdk.RawJSON) Object {
	var object Object
	if Decode(value, &object) != nil || object == nil {
		return Object{}
	}
	return object
}

// Text returns "" for a member that is no string.
func (o Object) Text(key string) (text string) {
	_ = Decode(o[key], &text)
	return text
}
