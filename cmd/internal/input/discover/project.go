package discover

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ProjectFile is a config of the working directory that names servers or switches them off.
type ProjectFile struct {
	Path    string
	Content []byte
	// Actions say what trusting it would run or contact, one for each server.
	Actions []string
	// Passive is true for a file whose trust does not extend to the directory: one that names no server, or lies above it.
	Passive bool
}

// ProjectFiles returns the configs that need the user's trust.
func (c *Configs) ProjectFiles() []ProjectFile {
	var files []ProjectFile
	for position, e := range c.entries {
		if e.scope != sdk.ScopeProject {
			continue
		}
		i := slices.IndexFunc(files, func(file ProjectFile) bool { return file.Path == e.document.Path })
		if i < 0 {
			i, files = len(files), append(files, ProjectFile{Path: e.document.Path, Content: e.document.Data, Passive: e.isAbove})
		}
		// Two clients may read one file.
		if action := e.Key + ": " + e.action(c.hasLowerLayer(position)); !slices.Contains(files[i].Actions, action) {
			files[i].Actions = append(files[i].Actions, action)
		}
	}
	if slices.ContainsFunc(c.entries, func(e entry) bool { return e.client.id == "claude-code" }) {
		files = append(files, c.claudeProjectSettings()...)
	}
	return files
}

var oneOpaqueWord = lazyregexp.New(`^\w[\w+=.@-]*$`)

// action says what trusting an entry would do.
func (e entry) action(merged bool) string {
	// Parsing would drop keys that count again once the entry is merged.
	if f := new(fields); merged && f.read(e) == nil {
		return strings.TrimSpace(f.spell() + " (merged over another file's entry of that name)")
	}
	if e.shape.elsewhere != nil && e.shape.elsewhere(e) != "" {
		return "(starts nothing)"
	}
	f, err := e.parse()
	if err != nil {
		return "(not a valid entry)"
	}
	return f.spell()
}

// spell gives all that decides what an entry does, with its references unexpanded.
func (f *fields) spell() string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(f.Env)) {
		if f.Env[name] != nil {
			words = append(words, name+"="+string(*f.Env[name]))
		}
	}
	for _, name := range f.namedEnv {
		words = append(words, name+"=${"+name+"}")
	}
	isEmpty := func(word string) bool { return word == "" }
	words = append(words, slices.DeleteFunc([]string{f.Command, cmp.Or(f.ServerURL, f.URL)}, isEmpty)...)
	for _, arg := range f.Args {
		words = append(words, string(arg))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Headers)) {
		words = append(words, name+": "+string(f.Headers[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(f.namedHeaders)) {
		words = append(words, name+": "+f.namedHeaders[name].prefix+"${"+f.namedHeaders[name].variable+"}")
	}
	for _, extra := range [][2]string{{"cwd", f.Cwd}, {"envFile", f.EnvFile}, {"headersHelper", f.HeadersHelper}} {
		if extra[1] != "" {
			words = append(words, extra[0]+"="+extra[1])
		}
	}
	shown, found := make([]string, len(words)), new(mask.Masker).FindInArgs(words)
	for i, word := range words {
		// What could be a command is shown, even where it stands in a secret's place.
		secrets := slices.DeleteFunc(found[i], func(secret mask.Match) bool {
			return !oneOpaqueWord().MatchString(word[secret.Start:secret.End])
		})
		if shown[i] = mask.Replace(word, secrets); strings.ContainsAny(shown[i], " \t\r\n") {
			shown[i] = strconv.Quote(shown[i])
		}
	}
	return strings.Join(shown, " ")
}
