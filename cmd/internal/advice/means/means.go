// Package means works out the edits to the clients' own files that carry out an action.
//
// It starts no program and writes nothing. An error is one sentence that says why this cannot be done for the user, and what to do by hand.
// Apply the edits of Hide and TurnOff first. The other edits are valid both before and after those.
package means

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// Change is what is to be done to one file, which may be absent.
type Change struct {
	// Within is the project's folder, if it is a project's file.
	File, Within string
	Edits        []discover.Edit
	// Variables are those whose values the edits take out of the file.
	Variables []string
	// Husk is the text, white space aside, that remains if the edits empty the file. A file with only this text is removed.
	Husk string
}

// Means works out the edits for one setup.
type Means struct {
	setup *checkup.Setup
	// program returns the path of this program.
	program func() (string, error)
}

// New takes a setup whose servers were collected.
func New(setup *checkup.Setup) *Means { return &Means{setup: setup, program: ThisProgram} }

// TurnOff sets the switch with which a client no longer loads the server.
func (m *Means) TurnOff(server *discover.Server, client string) ([]Change, error) {
	origins, err := originsIn(server, client)
	if err != nil {
		return nil, err
	}
	if server.Gateway != "" {
		return m.turnOffInGateway(server)
	}
	return gather(origins, discover.Origin.TurnOff)
}

// AskFirst removes, in every client, the advance approval of all the server's tools except those in reading.
func (m *Means) AskFirst(server *discover.Server, reading, others []string) ([]Change, error) {
	origins, err := originsOf(server)
	if err != nil {
		return nil, err
	}
	if len(reading)+len(others) == 0 {
		return nil, fmt.Errorf("the tools of %s are not known; approve only those that read in its client", server.Name)
	}
	if server.Gateway != "" {
		if reading, others, err = m.asServed(server, reading, others); err != nil {
			return nil, err
		}
	}
	changes, err := gather(origins, func(o discover.Origin) ([]discover.FileEdit, error) { return o.AskFirst(reading, others) })
	if err == nil && changes == nil {
		err = fmt.Errorf("no approval of %s was found that can be narrowed for you; approve only the tools that read in its client",
			server.Name)
	}
	return changes, err
}

// originsOf leaves out the entries of a project that is not trusted.
func originsOf(server *discover.Server) ([]discover.Origin, error) {
	origins := slices.DeleteFunc(slices.Clone(server.Origins), func(o discover.Origin) bool { return o.Untrusted })
	switch {
	case len(server.Origins) == 0:
		return nil, fmt.Errorf("%s comes from no client's config; make the change where it is configured", server.Name)
	case len(origins) == 0:
		return nil, errors.New("this project is not trusted, so its servers are left alone; review them, then pass --trust-project")
	}
	return origins, nil
}

func originsIn(server *discover.Server, client string) ([]discover.Origin, error) {
	origins, err := originsOf(server)
	origins = slices.DeleteFunc(origins, func(o discover.Origin) bool { return o.Client != client || o.IsNamed() })
	if err == nil && len(origins) == 0 {
		err = fmt.Errorf("%s was not found in the configs of %s; scan without naming a file, or make the change in the client",
			server.Name, client)
	}
	return origins, err
}

// gather collects the edits for all origins, or fails as a whole. An entry that two clients read is edited once.
func gather(origins []discover.Origin, editsOf func(discover.Origin) ([]discover.FileEdit, error)) (changes []Change, err error) {
	seen := map[string]bool{}
	for _, origin := range origins {
		edits, err := editsOf(origin)
		if err != nil {
			return nil, err
		}
		for _, e := range edits {
			if isStream(e.File) {
				return nil, fmt.Errorf("%s is a pipe or a stream, and cannot be edited; name the file itself", e.File)
			}
			key := fmt.Sprintf("%q %q %q %q %q %q %q %q", e.File, e.Path, e.Rename, e.Prepend, e.Replace, e.Set, e.Add, e.Remove)
			if seen[key] {
				continue
			}
			seen[key] = true
			i := slices.IndexFunc(changes, func(change Change) bool { return change.File == e.File })
			if i < 0 {
				i, changes = len(changes), append(changes, Change{File: e.File, Within: e.Within})
			}
			changes[i].Edits = append(changes[i].Edits, e.Edit)
		}
	}
	return changes, nil
}

// isStream reports whether the path names a stream.
// That holds even if the stream is redirected to a file, which would be another file at an undo.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir() ||
		path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

// surfaceOf returns nil for a server that was not measured.
func (m *Means) surfaceOf(server *discover.Server) *engine.Surface {
	if i := slices.Index(m.setup.Servers, server); i >= 0 && i < len(m.setup.Collected) {
		return m.setup.Collected[i].Source.Surface
	}
	return nil
}

func (m *Means) toolsOf(server *discover.Server) (names []string) {
	if surface := m.surfaceOf(server); surface != nil {
		for _, tool := range surface.Tools {
			names = append(names, jsonio.ObjectOf(tool).Text("name"))
		}
	}
	return names
}
