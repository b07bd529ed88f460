package discover

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type (
	document = configfile.File
	node     = configfile.Node
	scalar   = configfile.Scalar
)

// Configs is what the clients' files say, before anything in them is trusted or expanded.
type Configs struct {
	// Searched lists the paths that were looked at.
	Searched []string
	// Errors holds a *textfile.Error for each discovered file that could not be used.
	Errors []error

	// clients is the table of clients. The table's own functions use this field, because naming the table would be an initialisation cycle.
	clients        []client
	machine        Machine
	folders        map[string]string
	projectFolders []string
	checkout       string // under which Claude Code keeps its state for the project
	entries        []entry
	plugins        []*plugin
	documents      map[string]*document // nil for a file that is absent or broken
	// owners holds the ownership of each named file, by its path.
	owners *sync.Map
}

func newConfigs(m Machine) *Configs {
	c := &Configs{
		owners: new(sync.Map), clients: clients, machine: m,
		folders: m.folders(), projectFolders: m.projectFolders(), documents: map[string]*document{},
	}
	c.checkout = mainCheckout(c.projectFolders[len(c.projectFolders)-1])
	return c
}

// entry is one server as a file states it.
type entry struct {
	node
	client   *client
	document *document
	scope    string
	project  string // the folder that ${workspaceFolder} stands for
	inputs   node
	// shape is the client whose keys the entry uses. It differs from client only in a named file.
	shape      *client
	under      string // the key of its map
	standalone bool
	overrides  node // keys that replace its own: those for this system, or a nested transport
	// layers holds what each file states, if the entry was merged from several.
	layers    []entry
	variables variableKinds // replace those of its shape
	// isAbove is true for a file above the project. It serves many projects, so trusting it says nothing about this project.
	isAbove bool
	// isBorrowed is true in another client's file.
	isBorrowed bool
	// subagent names the subagent that alone gets the server, if there is one.
	subagent string

	// The rest is set for an entry that a plugin or an extension brings.
	plugin  *plugin
	folders map[string]string // its own variables
	options map[string]option
	off     string // why it is not loaded
	// isBundle is true if the entry is only the path or address of a .mcpb file, which its client unpacks.
	isBundle bool
}

type clientName struct{ client, name string }

func (e entry) name() clientName { return clientName{e.client.id, e.Key} }

// Find reads the configs of the clients with these ids, or of all clients.
func Find(machine Machine, ids []string) *Configs {
	configs := newConfigs(machine)
	for i := range clients {
		if len(ids) == 0 || slices.Contains(ids, clients[i].id) {
			first := len(configs.entries)
			configs.findClient(&clients[i], len(ids) > 0)
			if clients[i].nearestFirst {
				sortNearestFirst(configs.entries[first:])
			}
		}
	}
	return configs
}

// sortNearestFirst orders a client's project entries, which stand together, and leaves the others in their places.
func sortNearestFirst(entries []entry) {
	for len(entries) > 0 && entries[0].scope != sdk.ScopeProject {
		entries = entries[1:]
	}
	if end := slices.IndexFunc(entries, func(e entry) bool { return e.scope != sdk.ScopeProject }); end >= 0 {
		entries = entries[:end]
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return len(b.project) - len(a.project) })
}

func (c *Configs) findClient(client *client, askedFor bool) {
	var plugins []*plugin
	if client.plugins != nil {
		plugins = client.plugins(c)
	}
	for _, p := range plugins {
		p.Client, c.plugins = client.id, append(c.plugins, p)
	}
	for _, location := range client.locations {
		isInstalled := askedFor || location.borrowedBy == nil || slices.ContainsFunc(location.borrowedBy, c.hasFolder)
		if !isInstalled || location.when != nil && !location.when(c) {
			continue
		}
		found := false
		for _, candidate := range c.candidates(location.path) {
			// Of a whole tree of files, only those that name servers are worth listing.
			if strings.Contains(location.path, "/**/") && (candidate.unmatched || c.read(candidate.path) == nil) {
				continue
			}
			project := c.machine.Dir
			if location.scope == sdk.ScopeProject {
				if c.isUsersOwn(client, candidate.path) {
					continue
				}
				project = candidate.folder
			}
			c.noteSearched(candidate.path)
			if candidate.unmatched {
				continue
			}
			document := c.read(candidate.path)
			if document == nil {
				continue
			}
			found = true
			c.addFile(location, entry{
				client: client, shape: client, document: document, scope: location.scope, project: project,
				standalone: location.standalone, variables: location.variables, isAbove: strings.HasPrefix(location.path, "{above}"),
				isBorrowed: location.isBorrowed(),
			})
		}
		if found && location.exclusive {
			return
		}
	}
	for _, p := range plugins {
		c.addPluginServers(client, p)
	}
}

func (c *Configs) hasFolder(path string) bool {
	return slices.ContainsFunc(c.candidates(path), func(found candidate) bool { return store.IsFolder(found.path) })
}

func (c *Configs) noteSearched(path string) {
	if !slices.Contains(c.Searched, path) {
		c.Searched = append(c.Searched, path)
	}
}

// isUsersOwn is true for a file such as ~/.cursor/mcp.json when the working directory is the home.
func (c *Configs) isUsersOwn(client *client, path string) bool {
	return slices.ContainsFunc(client.locations, func(location location) bool {
		// A tree is walked only for a file that could be in it.
		if strings.Contains(location.path, "/**/") && filepath.Ext(location.path) != filepath.Ext(path) {
			return false
		}
		return location.scope == sdk.ScopeUser && slices.ContainsFunc(c.candidates(location.path), func(own candidate) bool {
			return strings.EqualFold(filepath.Base(own.path), filepath.Base(path)) && c.machine.isSamePath(own.path, path)
		})
	})
}

// read returns nil for a file that is absent, empty or broken, and reports a broken one once.
func (c *Configs) read(path string) *document {
	if document, seen := c.documents[path]; seen {
		return document
	}
	var document *document
	err := checkRegular(path)
	switch {
	case err != nil:
	case path == openCodeContent:
		document, err = c.machine.readInlineConfig()
	case filepath.Ext(path) == ".md":
		document, err = readSubagent(path)
	default:
		document, err = configfile.Read(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, textfile.ErrEmpty) {
		c.Errors = append(c.Errors, err)
	}
	c.documents[path] = document
	return document
}

// checkRegular refuses a pipe or a terminal, which would block for good. A repository can link a config's name to one.
func checkRegular(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return &textfile.Error{Path: path, Err: errors.New("this is not a regular file; replace it with one")}
	}
	return nil
}

func (c *Configs) addFile(location location, template entry) {
	var err error
	if location.add != nil {
		err = location.add(c, template)
	} else {
		_, err = c.addEntries(template, location.serverKeys())
	}
	c.noteError(err)
}

// noteError reports a fault once, though two clients may read one file.
func (c *Configs) noteError(err error) {
	if err != nil && !slices.ContainsFunc(c.Errors, func(other error) bool { return other.Error() == err.Error() }) {
		c.Errors = append(c.Errors, err)
	}
}

// addEntries adds the servers under each key, and reports whether any key is present.
func (c *Configs) addEntries(template entry, keys []string) (present bool, err error) {
	for _, key := range keys {
		servers, parent := template.document.Root().LookUp(key, c.isStateKey)
		if servers.IsAbsent() {
			continue
		}
		if servers.Raw.Kind() != '{' && (servers.Raw.Kind() != '[' || !template.shape.takesList && len(servers.Elements()) > 0) {
			return true, template.document.ErrorAt(servers, errors.New(`"`+servers.Key+`" must be an object that maps names to servers`))
		}
		present, template.under, template.inputs = true, key, parent.Get(strings.TrimSuffix(servers.Key, "servers")+"inputs")
		for _, server := range servers.Members() {
			if template.shape.isEntry == nil || template.shape.isEntry(server) {
				c.add(template, server)
			}
		}
		for _, server := range servers.Elements() {
			if server.Key = cmp.Or(server.Get("name").Text(), server.Get("uses").Text()); server.Key == "" {
				err = template.document.ErrorAt(server, errors.New(`this server has no "name"; add one`))
				continue
			}
			c.add(template, server)
		}
	}
	return present, err
}

func addWrappedOrBare(c *Configs, template entry) error {
	present, err := c.addEntries(template, []string{"mcpServers"})
	if !present {
		c.addBareMap(template)
	}
	return err
}

// addBareMap reads a file that is itself the map of servers, and reports whether it holds any.
func (c *Configs) addBareMap(template entry) (found bool) {
	for _, server := range template.document.Root().Members() {
		if !server.Get("command").IsAbsent() || !server.Get("url").IsAbsent() {
			c.add(template, server)
			found = true
		}
	}
	return found
}

func (c *Configs) add(e entry, server node) {
	if e.node = server; e.plugin != nil {
		e.Key = e.plugin.prefix + e.Key
	}
	if transport := server.Get("transport"); e.shape.nestsTransport && transport.Raw.Kind() == '{' {
		e.overrides = transport
	}
	c.entries = append(c.entries, e)
}

func (c *Configs) isProject(stored string) bool {
	return slices.ContainsFunc(c.projectFolders, func(folder string) bool { return c.machine.isSamePath(stored, folder) })
}

// isStateKey reports whether a key of Claude Code's "projects" is the one for this directory.
func (c *Configs) isStateKey(stored string) bool { return c.machine.isSamePath(stored, c.checkout) }
