package jail

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	// workWords name the folder that a server is to work in, which it reads from its own.
	workWords = strings.Fields("repo repository cwd project workspace working workdir")
	// baseWords are in the names of arguments from which a call's other paths may start.
	baseWords = append(strings.Fields("root dir directory folder owner bucket vault host"), workWords...)
)

func isRelative(role role, value string) bool {
	return isPath(role, value, "") && !filepath.IsAbs(value) && !strings.ContainsAny(value[:1], `/\~$`) && !isFileURL(value)
}

// Climbs reports whether any reading of a relative path among the arguments leaves its folder.
func Climbs(arguments sdk.RawJSON) (found bool) {
	_ = eachString(arguments, func(role role, _, value string) error { // [Jail.Check] reports a fault
		if isRelative(role, value) {
			spelled, _ := spellings(value)
			found = found || slices.ContainsFunc(spelled, climbs)
		}
		return nil
	})
	return found
}

// Baseless returns the relative paths for which no other argument names a place to start, such as a repository.
func Baseless(arguments sdk.RawJSON) (found []string) {
	_ = eachString(arguments, func(role role, key, value string) error { // [Jail.Check] reports a fault
		if role >= roleEnd && isRelative(role, value) && !namesBase(arguments, key) {
			found = append(found, value)
		}
		return nil
	})
	return found
}

func namesBase(arguments sdk.RawJSON, besides string) bool {
	for key := range jsonio.ObjectOf(arguments) {
		if key != besides && shares(wordsOf(key), baseWords) {
			return true
		}
	}
	return false
}

// Anchor writes in full what can only mean the working directory: a folder to work in, and with orFiles each baseless path that
// starts with "./". Any other may be no local path at all. Every other byte stays.
func Anchor(arguments sdk.RawJSON, folder string, orFiles bool) sdk.RawJSON {
	var anchored sdk.RawJSON
	decoder, copied, key := jsontext.NewDecoder(bytes.NewReader(arguments)), 0, ""
	for {
		kind, length := decoder.StackIndex(decoder.StackDepth())
		if decoder.PeekKind() != '"' {
			if _, err := decoder.ReadToken(); err != nil {
				return append(anchored, arguments[copied:]...)
			}
			continue
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return arguments
		}
		var value string
		if _ = jsonio.Decode(sdk.RawJSON(raw), &value); kind == '{' && length%2 == 0 {
			key = value
			continue
		}
		first, _, _ := strings.Cut(withSlashes(value), "/")
		role := roleOf(key)
		if role < roleEnd || !isRelative(role, value) {
			continue
		}
		isNamedForWork := role == rolePath && shares(wordsOf(key), workWords)
		isPlaceToWork := isNamedForWork && (first == "." || store.IsFolder(filepath.Join(folder, value)))
		if isPlaceToWork || first == "." && orFiles && !namesBase(arguments, key) {
			end := int(decoder.InputOffset())
			anchored = slices.Concat(anchored, arguments[copied:end-len(raw)], jsonio.Encode(filepath.Join(folder, value)))
			copied = end
		}
	}
}
