package scrub

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These bound what a row holds of a call's arguments.
const (
	longestValue = 300
	mostValues   = 60
	deepest      = 6
	// searched is how much of a long text is read for secrets. It reaches well past what is kept, so that none is cut in two.
	searched = 4096
)

// ForRecord returns a call's arguments in short, and masked as a log is, where a false alarm costs nothing.
func ForRecord(arguments sdk.RawJSON, masker *mask.Masker) sdk.RawJSON {
	var value any
	if json.Unmarshal(arguments, &value, jsonio.Lenient, exactNumbers) != nil {
		return jsonio.Encode("(not readable)")
	}
	r := recorder{masker: masker, left: mostValues}
	scrubbed, _ := JSON(jsonio.Encode(r.shorten("", value, 0)), masker)
	return scrubbed
}

// exactNumbers keeps a number as it was spelled, since a long id does not fit a float.
var exactNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, value *any) error {
	if decoder.PeekKind() == '0' {
		*value = jsontext.Value{}
	}
	return errors.ErrUnsupported
}))

type recorder struct {
	masker *mask.Masker
	left   int
}

// shorten takes the name under which a value stands, or its list does.
func (r *recorder) shorten(name string, value any, depth int) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if r.left--; depth > 0 && (r.left < 0 || depth > deepest) {
				kept["…"] = fmt.Sprint(len(value)-len(kept), " more")
				break
			}
			kept[r.text(key)] = r.shorten(r.nameOf(key, name, value), value[key], depth+1)
		}
		return kept
	case []any:
		return r.list(name, value, depth)
	case string:
		if r.isSecret(name, value) {
			return mask.Placeholder
		}
		return r.text(value)
	case jsontext.Value:
		if r.isSecret(name, string(value)) || len(value) > longestValue {
			return mask.Placeholder
		}
	}
	return value
}

// nameOf returns the name that may tell of a secret in a member: that of its object, the one that stands beside a value, or its own.
func (r *recorder) nameOf(key, outer string, object map[string]any) string {
	names := []string{outer}
	for _, label := range []string{"name", "key", "variable", "field"} {
		if name, isText := object[label].(string); isText && strings.EqualFold(key, "value") {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if name != "" && r.isSecret(name, "hunter2") { // a weak value, so that only a plain name counts
			return name
		}
	}
	return key
}

// list reads texts as a command line too, in which an option tells of the secret after it.
func (r *recorder) list(name string, items []any, depth int) []any {
	kept, words := []any{}, make([]string, min(len(items), mostValues))
	for i := range words {
		word, _ := items[i].(string)
		words[i] = word[:min(len(word), searched)]
	}
	secrets := r.masker.FindInArgs(words)
	for i, item := range items {
		if r.left--; r.left < 0 || depth > deepest {
			return append(kept, fmt.Sprint("… ", len(items)-i, " more"))
		}
		if secrets[i] != nil {
			item = mask.Replace(words[i], secrets[i])
		}
		kept = append(kept, r.shorten(name, item, depth+1))
	}
	return kept
}

// isSecret reports whether it is the name that tells of a secret.
func (r *recorder) isSecret(name, value string) bool {
	pair := string(jsonio.Encode(map[string]string{name[:min(len(name), longestValue)]: value[:min(len(value), longestValue)]}))
	masked := r.masker.Log
	if strings.HasSuffix(strings.ToLower(name), "key") { // most often that of an issue or a record, which the row is there to name
		masked = r.masker.Text
	}
	return value != "" && strings.HasSuffix(masked(pair), `:"`+mask.Placeholder+`"}`)
}

func (r *recorder) text(text string) string {
	head := text[:min(len(text), searched)]
	masked := r.masker.Log(head)
	if strings.Contains(masked, "://") {
		masked = urls().ReplaceAllStringFunc(masked, func(url string) string { return mask.Replace(url, r.masker.FindInURL(url)) })
	}
	if len(masked) <= longestValue && len(head) == len(text) {
		return masked
	}
	return fmt.Sprintf("%s… (%d bytes)", strings.ToValidUTF8(masked[:min(len(masked), longestValue)], ""), len(text))
}

var urls = lazyregexp.New(`\w+://[^\s"'<>]+`)
