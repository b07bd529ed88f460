package discover

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Origin is one client's entry of a server, or of the proxy or gateway in front of it.
// Its methods work out edits and make none. Their errors say what to do by hand.
type Origin struct {
	// Name is the entry's name in that client.
	Client, Name string
	Untrusted    bool

	entry   entry
	configs *Configs
	trust   Trust
	// launch is what the client starts.
	launch Launch
}

// FileEdit is an edit to a file that may be absent.
type FileEdit struct {
	// Within is the project's folder, if it is a project's file.
	File, Within string
	Edit
}

// means declares how a client's settings are changed, beyond its filters.
type means struct {
	// ruleFormat makes the name by which a rule outside the entry speaks of a server's tool.
	ruleFormat string
	// hide replaces the filters of the entry. It returns [ErrNoSetting] where it does not apply.
	hide func(o Origin, hidden, kept []string) ([]FileEdit, error)
	// turnOff is nil for a client that keeps its switch in no file. byHand then says where the switch is.
	turnOff func(Origin) ([]FileEdit, error)
	byHand  string
	// askFirst narrows the approvals that stand outside an entry's own lists.
	askFirst func(Origin, reviewed) ([]FileEdit, error)
	// inTerminal is true if the client is always started from a shell, whose variables it then has.
	inTerminal bool
}

// ErrNoSetting means that the client cannot hide a tool by itself.
var ErrNoSetting = errors.New("the client has no setting that hides a tool")

// plainName fits a name that no client takes for a pattern, a list or a reference.
var plainName = lazyregexp.New(`^[\pL\pN_][\pL\pN_./:@+-]*$`)

func jsonValue(value any) jsontext.Value { return jsontext.Value(jsonio.Encode(value)) }

func jsonValues(texts []string) (values []jsontext.Value) {
	for _, text := range texts {
		values = append(values, jsonValue(text))
	}
	return values
}

// IsNamed is true for an entry of a file that was given with --config.
func (o Origin) IsNamed() bool { return o.entry.scope == sdk.ScopeNamed }

// File returns the config that holds the entry.
func (o Origin) File() string { return o.entry.document.Path }

// owner returns the client that reads the entry, and the scope of its file. A named file may have neither.
func (o Origin) owner() (*client, string) {
	if !o.IsNamed() {
		return o.entry.client, o.entry.scope
	}
	// Finding the owner means looking at every client's files, so it is done once for all entries.
	known, isKnown := o.configs.owners.Load(o.File())
	if !isKnown {
		known = o.ownerByPath()
		o.configs.owners.Store(o.File(), known)
	}
	if found, _ := known.(ownership); found.client != nil {
		return found.client, found.scope
	}
	return o.entry.shape, sdk.ScopeNamed
}

type ownership struct {
	client *client
	scope  string
}

func (o Origin) ownerByPath() ownership {
	path, _ := filepath.Abs(o.File())
	clients := o.configs.clients
	for i := range clients {
		for _, location := range clients[i].locations {
			folder, rest, _ := strings.Cut(location.path, "/")
			if location.isBorrowed() || strings.Contains(rest, "**") {
				continue
			}
			isThis := func(found candidate) bool { return store.IsSame(found.path, path) }
			if (folder == "{project}" || folder == "{home}") && strings.HasPrefix(rest, ".") &&
				strings.HasSuffix(filepath.ToSlash(path), "/"+rest) ||
				folder == "{app}" && rest == "Claude/"+filepath.Base(path) ||
				slices.ContainsFunc(o.configs.candidates(location.path), isThis) {
				return ownership{&clients[i], location.scope}
			}
		}
	}
	return ownership{}
}

// place is an object in a file that may be edited.
type place struct {
	file, within string
	path         []string
}

func (p place) edit(edit Edit, keys ...string) FileEdit {
	edit.Path = slices.Concat(p.path, keys)
	return FileEdit{p.file, p.within, edit}
}

// placeOf returns where one file states the entry.
func (o Origin) placeOf(layer entry) (place, error) {
	at, scope := place{file: layer.document.Path, path: pathTo(layer.document.Root(), layer.node)}, layer.scope
	if o.IsNamed() {
		_, scope = o.owner()
	}
	switch {
	case scope == sdk.ScopeManaged:
		return at, managedError(at.file)
	case layer.plugin != nil || layer.folders != nil:
		return at, fmt.Errorf("%s belongs to a plugin or extension, which an update replaces; "+
			"change it in the client, or ask its author", o.Name)
	case !o.trust.allows(layer):
		return at, errNotTrusted
	case layer.subagent != "" || at.path == nil || at.file == openCodeContent:
		return at, fmt.Errorf("the entry of %s is in a form that cannot be edited for you; edit %s by hand", o.Name, at.file)
	case layer.scope == sdk.ScopeProject:
		at.within = layer.project
	}
	return at, nil
}

var errNotTrusted = errors.New("this project is not trusted, so its files are left alone; review them, then pass --trust-project")

func managedError(file string) error {
	return fmt.Errorf("%s is managed by your organization; ask its administrator to change it", file)
}

// layerWith returns the file's entry whose value for a key counts.
func (o Origin) layerWith(key string) (entry, bool) {
	layers := o.entry.ownLayers()
	i := slices.IndexFunc(layers, func(layer entry) bool { return !layer.Get(key).IsAbsent() })
	return layers[max(i, 0)], i >= 0
}

// placeFor returns where to write a key of the entry: where the key already is, or else in the user's own
// file if that holds a part of the entry.
func (o Origin) placeFor(key string) (place, error) {
	layer, isSet := o.layerWith(key)
	isUsers := func(layer entry) bool { return layer.scope == sdk.ScopeUser }
	if i := slices.IndexFunc(o.entry.layers, isUsers); !isSet && i >= 0 && !o.redefines() {
		layer = o.entry.layers[i]
	}
	return o.placeOf(layer)
}

// settingsAt returns the root of a settings file, which need not exist.
func (o Origin) settingsAt(path, within string) (place, error) {
	if path == "" {
		return place{}, errors.New("your home folder is unknown; set HOME")
	}
	isOfFile := func(err error) bool {
		fault, ok := errors.AsType[*textfile.Error](err)
		return ok && fault.Path == path
	}
	if slices.ContainsFunc(o.configs.Errors, isOfFile) {
		return place{}, fmt.Errorf("%s cannot be read; mend it first", path)
	}
	return place{file: path, within: within}, nil
}

// usersFile takes a path such as {claude}/settings.json.
func (o Origin) usersFile(path string) (place, error) {
	folder, rest, _ := strings.Cut(path, "/")
	return o.settingsAt(below(o.configs.folders[folder], rest), "")
}

// editIn changes a settings file that was read, at a value of it.
func (o Origin) editIn(file *document, value node, edits ...Edit) (all []FileEdit, err error) {
	at := place{file: file.Path, path: pathTo(file.Root(), value)}
	for name, folder := range o.configs.folders {
		isManaged := strings.HasSuffix(name, "-managed}") || strings.HasSuffix(name, "-system}")
		if isManaged && len(edits) > 0 && folder != "" && store.IsInside(file.Path, folder) {
			return nil, managedError(file.Path)
		}
	}
	if root := o.configs.projectRoot(); !o.IsNamed() && !store.IsInside(o.configs.machine.Home, root) && store.IsInside(file.Path, root) {
		at.within = root
	}
	for _, edit := range edits {
		all = append(all, at.edit(edit))
	}
	return all, nil
}

func (c *Configs) projectRoot() string { return c.projectFolders[len(c.projectFolders)-1] }

// launchHolder returns the object of an entry that has its command, and what its keys are called there.
func (e entry) launchHolder() (node, launchKeys) {
	keys := e.launchKeys()
	if !e.overrides.IsAbsent() && e.folders == nil {
		return e.overrides, keys
	}
	if older := e.Get("command"); older.Raw.Kind() == '{' { // Zed's
		keys.command = "path"
		return older, keys
	}
	return e.node, keys
}

// IsOthers is true for an entry that an organization or a plugin has made.
func (o Origin) IsOthers() bool { return o.entry.scope == sdk.ScopeManaged || o.entry.folders != nil }

// ListsHidden is true if the client's setting names the tools that it hides, and not those that it keeps.
func (o Origin) ListsHidden() bool {
	return o.entry.client.filters.except != "" || o.entry.client.ruleFormat != ""
}

// StaysInProject is true if the entry and the rules for it hold in one project alone.
func (o Origin) StaysInProject() bool {
	return o.Client == "claude-code" && (o.entry.scope == sdk.ScopeProject || o.entry.scope == sdk.ScopeLocal && o.trust.Directory)
}

// redefines is true if a project's layer starts something else than the user's entry, which is then another server.
func (o Origin) redefines() bool {
	return o.entry.layers != nil && slices.ContainsFunc(o.entry.layers, func(layer entry) bool {
		return layer.scope == sdk.ScopeUser && slices.ContainsFunc([]string{"command", "args", "url"}, func(key string) bool {
			return !slices.Equal(layer.Get(key).Texts(), o.entry.Get(key).Texts())
		})
	})
}
