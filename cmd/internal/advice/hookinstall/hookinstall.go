// Package hookinstall works out the edits that put our hook into a client's settings, or take it out. It writes nothing.
package hookinstall

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/hookevents"
)

// Flag is a flag that the hook is to run with.
type Flag struct{ Name, Path string }

// Plan says which hook goes where.
type Plan struct {
	Program string
	Flags   []Flag
	// InProject picks the project's files, in place of the user's.
	InProject bool
	// Places knows the folders of this machine.
	Places *discover.Configs
}

func named(names []string) ([]client, error) {
	var ids []string
	for _, name := range names {
		known, isKnown := hookevents.Find(name)
		if ids = append(ids, known.ID); !isKnown {
			return nil, fmt.Errorf("there is no hook for %q; name any of %s", name, strings.Join(hookevents.IDs(), ", "))
		}
	}
	return lists.Filter(clients, func(c client) bool { return slices.Contains(ids, c.id) }), nil
}

func (p Plan) machine() discover.Machine { return p.Places.Machine() }

func (p Plan) root() string {
	folders := p.Places.ProjectFolders()
	return folders[len(folders)-1]
}

// path is "" where this machine has no such folder.
func (p Plan) path(pattern string) string {
	name, rest, _ := strings.Cut(pattern, "/")
	folder := p.Places.Folder(name)
	if name == "{project}" {
		folder = p.root()
	}
	if folder == "" {
		return ""
	}
	path, _ := filepath.Abs(filepath.Join(folder, rest))
	return path
}

func (p Plan) isInUse(c client) bool {
	return slices.ContainsFunc(c.homes, func(home string) bool { return store.Exists(p.path(home)) })
}

// Outcome is what is to be done for some clients.
type Outcome struct {
	Clients []string
	// Actions has no entry for a client that needs no change.
	Actions []advice.Action
	// Notes say what is left for the user to do.
	Notes []string
}

// Install plans the hook for the named clients, or else for all clients on this machine.
func (p Plan) Install(ids []string) (o Outcome, err error) {
	chosen, err := named(ids)
	if len(ids) == 0 {
		chosen = lists.Filter(clients, p.isInUse)
	}
	switch {
	case err != nil:
		return o, err
	case len(chosen) == 0:
		return o, fmt.Errorf("no client that has hooks was found on this machine; name any of %s", strings.Join(hookevents.IDs(), ", "))
	case !p.InProject && means.IsInRunnersCache(p.Program):
		return o, errInCache
	}
	for _, c := range chosen {
		wanted, err := p.entries(c)
		if err == nil {
			err = o.add(p, c, wanted, "Ask mcp-checkup about each call of "+c.id)
		}
		if err != nil {
			return o, err
		}
		if o.Notes = append(o.Notes, p.switchedOff(c)...); c.whenInstalled != "" {
			o.Notes = append(o.Notes, c.whenInstalled)
		}
	}
	if p.InProject {
		o.Notes = append(o.Notes, "Everyone who works on this project needs mcp-checkup on the PATH. "+
			"Without it, most clients run every call.")
	}
	return o, nil
}

var errInCache = errors.New("mcp-checkup runs from a cache that may be cleared, and most clients run every call when a hook is missing; " +
	"install mcp-checkup first")

// Uninstall plans the hook's removal from the named clients, or else from all.
func (p Plan) Uninstall(ids []string) (o Outcome, err error) {
	if len(ids) == 0 {
		ids = hookevents.IDs()
	}
	chosen, err := named(ids)
	for i := 0; i < len(chosen) && err == nil; i++ {
		err = o.add(p, chosen[i], nil, "Take the hook out of "+chosen[i].id)
	}
	return o, err
}

func (o *Outcome) add(p Plan, c client, wanted []entry, summary string) error {
	change, err := p.change(c, wanted)
	if o.Clients = append(o.Clients, c.id); len(change.Edits) > 0 {
		o.Actions = append(o.Actions, advice.Requested("hook:"+c.id, summary, change))
	}
	return err
}

// switchedOff names each setting that keeps the hook from running.
func (p Plan) switchedOff(c client) (notes []string) {
	for _, off := range c.switches {
		for _, pattern := range off.files {
			file, err := configfile.Read(p.path(pattern))
			if err != nil {
				continue // the client cannot read it either
			}
			value := file.Root()
			for key := range strings.SplitSeq(off.keys, ".") {
				value = value.Get(key)
			}
			if slices.ContainsFunc(append(value.Elements(), value), func(n configfile.Node) bool { return string(n.Raw) == off.value }) {
				note := fmt.Sprintf("%s will not run the hook while %s has %s under %s.", c.id, file.Path, off.value, off.keys)
				notes = append(notes, note)
			}
		}
	}
	return slices.Compact(notes)
}

// Managed returns the document that device management puts on a machine like this one, and what its administrator must know.
func (p Plan) Managed(ids []string) (document []byte, notes []string, err error) {
	chosen, err := named(ids)
	switch {
	case err != nil:
		return nil, nil, err
	case len(chosen) != 1:
		return nil, nil, fmt.Errorf("--managed prints the form of one client; name one of %s", strings.Join(hookevents.IDs(), ", "))
	case means.IsInRunnersCache(p.Program):
		return nil, nil, errInCache
	}
	c := chosen[0]
	wanted, err := p.entries(c)
	if err != nil {
		return nil, nil, err
	}
	var edits []discover.Edit
	for _, held := range c.held {
		edits = append(edits, discover.Edit{Path: strings.Split(held.keys, "."), Set: jsontext.Value(held.value)})
	}
	file := c.managedFile[max(0, slices.Index([]string{"linux", "darwin", "windows"}, p.machine().OS))]
	document, err = configedit.Apply(file, nil, append(edits, p.edits(c, nil, configfile.Node{}, wanted)...))
	return document, []string{
		"Put this in " + file + ", or merge it into that file if there is one.", c.whenManaged,
		"Each path in it must exist on every machine, where users cannot write: most clients run every call when a hook is missing.",
	}, err
}
