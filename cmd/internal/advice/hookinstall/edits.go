package hookinstall

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/journal"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/hookevents"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// entry is our element of an event's list.
type entry struct {
	event string
	value jsontext.Value
}

func (p Plan) entries(c client) (wanted []entry, err error) {
	type group struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}
	line, err := p.command(c)
	asked, _ := hookevents.Find(c.id)
	for _, event := range asked.Events {
		h := c.handler(line)
		if h.More = map[string]any{asked.TimeoutField: asked.Timeout(hookevents.DefaultDeadline)}; event.Blocks {
			maps.Copy(h.More, asked.FailClosed)
		}
		var value any = h
		if asked.IsGrouped {
			value = group{event.Matcher, []handler{h}}
		} else if event.Matcher != "" {
			h.More["matcher"] = event.Matcher
		}
		wanted = append(wanted, entry{event.Name, encode(value)})
	}
	return wanted, err
}

func encode(value any) jsontext.Value {
	text, _ := jsonio.EncodeStable(value) // these are all plain values
	return jsontext.Value(text)
}

// change leaves the client's file with just these entries of ours.
func (p Plan) change(c client, wanted []entry) (change means.Change, err error) {
	if change.File = p.path(c.userFile); p.InProject {
		change.File, change.Within = p.path("{project}/"+c.projectFile), p.root()
	}
	switch {
	case change.File == "":
		return change, errors.New("your home folder is unknown; set HOME")
	case p.InProject && p.root() == p.machine().Home:
		return change, errors.New("your home folder is no project; run this in one, or leave out --project")
	}
	var root configfile.Node
	file, err := configfile.Read(change.File)
	if err == nil {
		root = file.Root()
	} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, textfile.ErrEmpty) {
		return change, fmt.Errorf("%w; mend the file, or name only the other clients", err)
	}
	if hooks := root.Get("hooks"); wanted != nil && !hooks.IsAbsent() && hooks.Raw.Kind() != '{' {
		return change, file.ErrorAt(hooks, errors.New(`"hooks" must be an object that has a list for each event; mend it first`))
	}
	written, _ := textfile.Read(change.File) // it has just been read, or is not there
	change.Edits = p.edits(c, written, root, wanted)
	if wanted == nil && (filepath.Base(change.File) == ownName+".json" || journal.HasMade(change.File)) {
		change.Husk = map[bool]string{false: "{}", true: `{"version":1}`}[c.isVersioned]
	}
	return change, nil
}

func (p Plan) edits(c client, written fileText, root configfile.Node, wanted []entry) (edits []discover.Edit) {
	if c.isVersioned && wanted != nil && root.Get("version").IsAbsent() {
		edits = append(edits, discover.Edit{Path: []string{"version"}, Set: jsontext.Value("1")})
	}
	events, emptied := root.Get("hooks").Members(), 0
	for _, event := range events {
		if !slices.ContainsFunc(wanted, func(e entry) bool { return e.event == event.Key }) {
			more := p.editEvent(written, event.Key, event, nil)
			if edits = append(edits, more...); len(more) == 1 && more[0].Replace != nil {
				emptied++
			}
		}
	}
	if wanted == nil && emptied > 0 && emptied == len(events) && !written.hasComments(root.Get("hooks")) {
		return []discover.Edit{{Path: []string{"hooks"}, Replace: []discover.Member{}}}
	}
	for _, e := range wanted {
		edits = append(edits, p.editEvent(written, e.event, root.Get("hooks").Get(e.event), e.value)...)
	}
	return edits
}

// editEvent edits an event's list so that the wanted element, if any, is the only one of ours.
// It replaces our older element in place, because Codex trusts the user's other hooks by their positions.
func (p Plan) editEvent(written fileText, name string, list configfile.Node, wanted jsontext.Value) (edits []discover.Edit) {
	var kept, spare []jsontext.Value
	isChanged, isPlaced := false, wanted == nil
	for _, element := range list.Elements() {
		value, handlers := element.Raw, element.Get("hooks")
		others := lists.Filter(handlers.Elements(), func(handler configfile.Node) bool { return !p.isOurs(handler) })
		switch isShrunk := len(others) < len(handlers.Elements()); {
		case isShrunk && len(others) > 0:
			value, isChanged = withHandlers(element, others), true
		case !isShrunk && !p.isOurs(element):
		case !isPlaced && (meansTheSame(value, wanted) || !written.hasComments(list)):
			value, isPlaced, isChanged = wanted, true, isChanged || !meansTheSame(value, wanted)
		default:
			spare = append(spare, value)
		}
		kept = append(kept, value)
	}
	at := []string{"hooks", name}
	if wanted == nil && len(spare) > 0 && len(spare) == len(kept) && !written.hasComments(list) {
		return []discover.Edit{{Path: at, Replace: []discover.Member{}}}
	}
	if isChanged {
		edits = append(edits, discover.Edit{Path: at, Set: encode(kept)})
	}
	if spare != nil {
		edits = append(edits, discover.Edit{Path: at, Remove: spare})
	}
	if wanted != nil && (!isPlaced || spare != nil) { // a spare one may equal it
		edits = append(edits, discover.Edit{Path: at, Add: []jsontext.Value{wanted}})
	}
	return edits
}

// fileText is a file's text with its comments. In the parsed nodes, comments are replaced by spaces.
type fileText []byte

// hasComments reports whether a value holds comments.
// Such a value is never dropped or rewritten, because they may be hooks that the user has commented out.
func (t fileText) hasComments(node configfile.Node) bool {
	written := t[min(node.Start, len(t)):min(node.Start+len(node.Raw), len(t))]
	return bytes.Count(written, []byte("/")) > bytes.Count(node.Raw, []byte("/"))
}

func withHandlers(group configfile.Node, handlers []configfile.Node) jsontext.Value {
	var values []jsontext.Value
	for _, handler := range handlers {
		values = append(values, handler.Raw)
	}
	list := group.Get("hooks")
	start := list.Start - group.Start
	return slices.Concat(group.Raw[:start], encode(values), group.Raw[start+len(list.Raw):])
}

func meansTheSame(a, b jsontext.Value) bool {
	var x, y any
	return jsonio.Decode(a, &x) == nil && jsonio.Decode(b, &y) == nil && reflect.DeepEqual(x, y)
}
