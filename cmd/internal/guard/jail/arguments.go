package jail

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// role is what an argument's name says of its value.
type role int

const (
	roleText    role = iota // never a path
	roleProgram             // a command: its list may hold paths after the first item
	roleRoute               // a path only as a file: URL
	roleUnknown             // a path if it plainly is one
	roleEnd                 // the source or destination of something, often of a file
	roleFile                // a path, unless it is the file's content
	rolePath
)

const deepest = 200

var (
	pathEndings = []string{"path", "pathname", "filename", "dir", "dirname", "directory", "directorie", "folder", "foldername", "cwd", "root"}
	endWords    = strings.Fields("source src destination dest dst")
	routeWords  = strings.Fields("endpoint route pointer href link")
	textWords   = strings.Fields(`content text body message prompt description comment title subject note summary thought observation
		code script expression function snippet sql query q search pattern glob regex regexp selector xpath jsonpath replacement diff`)
	// Before "path", these say that it is not one of a file.
	otherPaths = strings.Fields("json url uri api http request resource route endpoint field property object element xml include")
	notFiles   = strings.Fields("add remove replace move copy test GET POST PUT PATCH DELETE HEAD OPTIONS")
)

func roleOf(name string) role {
	words := wordsOf(name)
	if len(words) == 0 {
		return roleUnknown
	}
	// Some servers ignore the case of a name, and with it the breaks between its words.
	joined := strings.TrimSuffix(strings.Join(words, ""), "s")
	first, last := words[0], strings.TrimSuffix(words[len(words)-1], "s")
	ending := slices.IndexFunc(pathEndings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
	switch {
	case strings.HasPrefix(first, "exclude") || first == "ignore" || joined == "xpath" || joined == "jsonpath":
		return roleText
	case ending >= 0 && slices.Contains(otherPaths, strings.TrimSuffix(joined, "path")):
		return roleUnknown
	case ending >= 0:
		return rolePath
	case strings.HasSuffix(joined, "file") && !strings.HasSuffix(joined, "profile"):
		return roleFile
	case len(words) > 1 && (len(last) <= 1 || slices.Contains([]string{"to", "in", "out", "list", "or"}, words[1])):
		return max(roleOf(first), roleUnknown) // file_a, path_to_key
	case slices.Contains(endWords, last) || slices.Contains(endWords, joined):
		return roleEnd
	case slices.Contains(routeWords, last):
		return roleRoute
	case slices.Contains(textWords, last) || (first == "old" || first == "new") && strings.HasPrefix(last, "str"):
		return roleText
	case slices.Contains([]string{"command", "cmd", "argv", "shell"}, last):
		return roleProgram
	}
	return roleUnknown
}

// wordsOf parts snake_case and camelCase, and drops digits.
func wordsOf(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if !unicode.IsLetter(r) || afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		if afterLower = unicode.IsLower(r); unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return strings.Fields(spaced.String())
}

// eachString visits the strings at any depth, also those of repeated names. It adds the argument's name to an error.
func eachString(arguments sdk.RawJSON, visit func(role, string) error) error {
	if len(arguments) > 0 && !jsonio.IsValid(arguments) {
		return errors.New("the arguments are not valid JSON; send an object")
	}
	if trail, err := walk(gjson.ParseBytes(arguments), roleUnknown, 0, visit); err != nil {
		return fmt.Errorf("the argument %.120q %w", strings.TrimPrefix(trail, "."), err)
	}
	return nil
}

func walk(value gjson.Result, role role, depth int, visit func(role, string) error) (trail string, err error) {
	switch {
	case depth > deepest:
		return "", errors.New("is nested too deeply to be checked; flatten it")
	case value.Type == gjson.String:
		return "", visit(role, decoded(value))
	case value.IsArray():
		for i, item := range value.Array() {
			if i > 0 && role == roleProgram {
				role = roleUnknown
			}
			if trail, err = walk(item, role, depth+1, visit); err != nil {
				return "[" + strconv.Itoa(i) + "]" + trail, err
			}
		}
	case value.IsObject():
		hasOtherPath := isPatchOrRequest(value)
		value.ForEach(func(key, member gjson.Result) bool {
			name := decoded(key)
			inner := roleOf(name)
			if name == "path" && hasOtherPath {
				inner = roleUnknown
			}
			if role >= roleFile { // "files" may map paths to contents
				err = visit(roleUnknown, name)
			}
			if err == nil {
				trail, err = walk(member, inner, depth+1, visit)
			}
			if err != nil {
				trail = "." + name + trail
			}
			return err == nil
		})
	}
	return trail, err
}

// isPatchOrRequest spots a step of a JSON Patch, and an HTTP request.
func isPatchOrRequest(object gjson.Result) bool {
	return slices.Contains(notFiles, object.Get("op").Str) || slices.Contains(notFiles, strings.ToUpper(object.Get("method").Str))
}

// decoded does not trust gjson with escapes: it drops the one after a lone surrogate.
func decoded(value gjson.Result) string {
	if !strings.Contains(value.Raw, `\u`) {
		return value.Str
	}
	text, _ := jsontext.AppendUnquote(nil, value.Raw) // an error only says that U+FFFD was put in
	return string(text)
}
