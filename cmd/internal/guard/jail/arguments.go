package jail

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/argtree"
	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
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

var (
	pathEndings = strings.Fields("path pathname filename dir dirname directory directorie folder foldername cwd root")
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

// wordsOf drops digits.
func wordsOf(name string) []string {
	return strings.FieldsFunc(folded(identifier.Separate(name, " ")), func(r rune) bool { return !unicode.IsLetter(r) })
}

func folded(text string) string { return strings.ToLower(strings.ToUpper(text)) }

// visitor gets a string, with the name of the member that holds it.
type visitor func(role role, key, value string) error

// eachString visits the strings at any depth, also those of repeated names. It adds the argument's name to an error.
func eachString(arguments sdk.RawJSON, visit visitor) error {
	tree, ok := argtree.Parse(arguments)
	if !ok {
		return errors.New("the arguments are not valid JSON; send an object")
	}
	if trail, err := walk(tree, roleUnknown, "", 0, visit); err != nil {
		return fmt.Errorf("the argument %.120q %w", strings.TrimPrefix(trail, "."), err)
	}
	return nil
}

func walk(value jsontree.Node, role role, key string, depth int, visit visitor) (trail string, err error) {
	switch {
	case depth > argtree.Deepest:
		return "", errors.New("is nested too deeply to be checked; flatten it")
	case value.Kind == jsontree.String:
		return "", visit(role, key, value.Text)
	case value.Kind == jsontree.Array:
		for i, item := range value.Children {
			if i > 0 && role == roleProgram {
				role = roleUnknown
			}
			if trail, err = walk(item, role, key, depth+1, visit); err != nil {
				return "[" + strconv.Itoa(i) + "]" + trail, err
			}
		}
		return "", nil
	}
	// A step of a JSON Patch, and an HTTP request.
	hasOtherPath := slices.Contains(notFiles, value.StringAt("op")) || slices.Contains(notFiles, strings.ToUpper(value.StringAt("method")))
	for _, member := range value.Children {
		inner := roleOf(member.Key)
		if member.Key == "path" && hasOtherPath {
			inner = roleUnknown
		}
		if role >= roleFile { // "files" may map paths to contents
			err = visit(roleUnknown, key, member.Key)
		}
		if err == nil {
			trail, err = walk(member, inner, member.Key, depth+1, visit)
		}
		if err != nil {
			return "." + member.Key + trail, err
		}
	}
	return "", nil
}
