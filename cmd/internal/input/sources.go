// Package input turns what the user names, or else what the clients have configured, into the servers of a run.
package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/artifacts"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/vet"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Sources say which servers a command measures, and how they are reached.
type Sources struct {
	Configs, Commands, HTTP, SSE []string
	// Headers and Env are "Name: value" and "NAME=value", for the servers that were typed.
	Headers, Env []string

	// Packages are fetched, and started only in the sandbox. Entries are the registry's files, which name packages and remotes.
	Packages []packages.Target
	Entries  []string
	// takesOne makes a registry's entry stand for its first server alone.
	takesOne bool
	// takesNoRemote keeps the remotes of an entry from being contacted.
	takesNoRemote bool

	// These need no server: dumps, source code, a list of phases, and surfaces that the command has made.
	Dumps, Code []string
	Phases      string
	Given       []engine.Source

	// Inventories and Run were measured before, and are judged again by the command that takes them.
	Inventories []string
	Run         string

	// Trees are folders of source in any language, in which the findings on the servers are given a place.
	Trees []string

	// Folders hold artifacts that are not installed.
	Folders []string
	// SeeksArtifacts makes discovery read the clients' artifacts too.
	SeeksArtifacts bool
	// AllProjects makes discovery read every project that the clients know.
	AllProjects bool

	// Capture and CallManifest list the only calls that are made.
	Capture, CallManifest string

	// Clients and Servers limit a run to those named.
	Clients, Servers []string

	Timeout               time.Duration
	InheritEnv, NoConnect bool
}

// AreNamed reports whether the user has named the sources, which then replace discovery.
func (s *Sources) AreNamed() bool {
	return len(slices.Concat(s.Configs, s.Commands, s.HTTP, s.SSE, s.Folders)) > 0 || s.HasPackages() || s.AreSaved()
}

// HasPackages reports whether any source is to be vetted.
func (s *Sources) HasPackages() bool { return len(s.Packages)+len(s.Entries) > 0 }

// AreSaved reports whether any source has no server to start.
func (s *Sources) AreSaved() bool { return len(s.Dumps)+len(s.Code)+len(s.Given)+len(s.Phases) > 0 }

// AreNarrowed reports whether servers are left out on purpose.
func (s *Sources) AreNarrowed() bool { return len(s.Servers)+len(s.Clients) > 0 }

// Declared is what the sources say, before anything in them is trusted or started.
type Declared struct {
	*discover.Configs
	// Others are the servers that were typed, and a stand-in for each package and each saved surface.
	Others   []*discover.Server
	Saved    Saved
	Packages vet.Packages
	Plan     capture.Plan
	// Artifacts is nil unless they were looked for. Their secrets are still in them.
	Artifacts []sdk.Artifact
}

// Saved holds the saved surface behind each stand-in.
type Saved map[*discover.Server]collect.Result

// Read finds every fault in a named file.
func (s *Sources) Read() (*Declared, error) {
	d := &Declared{Saved: Saved{}, Packages: vet.Packages{}}
	machine, err := discover.ThisMachine()
	switch {
	case err != nil:
		err = fmt.Errorf("the working directory cannot be read: %w; run from another", err)
	case s.AreNamed() && len(s.Clients) > 0:
		err = errors.New("--client narrows discovery, which a named source replaces; leave one of them out")
	case s.AreNamed() && s.AllProjects:
		err = errors.New("--all-projects widens discovery, which a named source replaces; leave one of them out")
	case s.AreNamed():
		err = s.readNamed(machine, d)
	default:
		d.Configs, d.Artifacts = s.Discover(machine)
	}
	if err == nil {
		d.Others, err = s.typed()
	}
	return d, cmp.Or(err, s.readPackages(d), s.readSaved(d), s.readPlan(&d.Plan))
}

// Discover reads what the clients would load in the machine's working directory.
func (s *Sources) Discover(machine discover.Machine) (configs *discover.Configs, found []sdk.Artifact) {
	if configs = discover.Find(machine, s.Clients); s.SeeksArtifacts {
		found = artifacts.Find(configs, s.Clients)
	}
	return configs, found
}

func (s *Sources) readNamed(machine discover.Machine, into *Declared) (err error) {
	var withArtifacts, inFolders []string
	var faults []error
	for _, folder := range s.Folders {
		paths, broken := discover.ConfigsIn(machine, folder)
		if len(paths)+len(broken) == 0 || artifacts.AreIn(folder) {
			withArtifacts = append(withArtifacts, folder)
		}
		inFolders, faults = append(inFolders, paths...), append(faults, broken...)
	}
	if withArtifacts != nil {
		if into.Artifacts, err = artifacts.InFolders(withArtifacts); err != nil {
			return err
		}
	}
	configs := slices.Concat(s.Configs, artifacts.ServerConfigs(into.Artifacts))
	for _, path := range inFolders {
		if !store.IsSame(path, configs...) {
			configs = append(configs, path)
		}
	}
	if into.Configs, err = discover.ReadNamed(machine, configs); err == nil {
		into.Errors = append(into.Errors, faults...)
	}
	return err
}

func (s *Sources) typed() (servers []*discover.Server, err error) {
	headers, headerErr := Pairs("header", s.Headers, ":=")
	variables, envErr := Pairs("env", s.Env, "=")
	switch err := errors.Join(headerErr, envErr); {
	case err != nil:
		return nil, err
	case len(headers) > 0 && len(s.HTTP)+len(s.SSE) == 0:
		return nil, errors.New("--header goes only to a URL on the command line; add one, or put the header in the config")
	case len(variables) > 0 && len(s.Commands) == 0 && !s.HasPackages():
		return nil, errors.New("--env goes only to a command or package on the command line; add one, or put the variable in the config")
	}
	env := map[string]*string{}
	for name, value := range variables {
		env[name] = &value
	}
	for name, value := range headers {
		headers[name] = strings.TrimSpace(value)
	}
	add := func(server *discover.Server, fault error) { servers, err = append(servers, server), cmp.Or(err, fault) }
	for _, line := range s.Commands {
		add(discover.FromCommand(line, env))
	}
	for i, address := range slices.Concat(s.HTTP, s.SSE) {
		add(discover.FromURL(address, headers, i >= len(s.HTTP)))
	}
	return servers, err
}

// Pairs parses repeated NAME=value flags. Its error leaves out the text, which may be a secret.
func Pairs(flag string, texts []string, separators string) (map[string]string, error) {
	values := map[string]string{}
	for _, text := range texts {
		i := strings.IndexAny(text, separators)
		if i < 1 {
			return nil, fmt.Errorf("--%s takes a name and a value, as in 'name%cvalue'", flag, separators[0])
		}
		values[strings.TrimSpace(text[:i])] = text[i+1:]
	}
	return values, nil
}

func (s *Sources) readSaved(into *Declared) (err error) {
	add := func(read engine.Source, phases []capture.Phase, fault error) {
		standIn := discover.FromDump(read.Name, read.Config)
		into.Others, into.Saved[standIn] = append(into.Others, standIn), collect.Result{Source: read, Phases: phases}
		err = cmp.Or(err, fault)
	}
	for _, path := range s.Dumps {
		dump, fault := source.ReadDump(path)
		add(dump, nil, fault)
	}
	for _, path := range s.Code {
		read, fault := source.Read(path, "")
		add(read, nil, fault)
	}
	for _, given := range s.Given {
		add(given, nil, nil)
	}
	if s.Phases != "" {
		add(capture.ReadPhases(s.Phases))
	}
	return err
}

func (s *Sources) readPlan(plan *capture.Plan) (err error) {
	if s.Capture+s.CallManifest != "" && s.AreSaved() {
		return errors.New("calls need a live server; name its command or URL")
	}
	if s.Capture != "" {
		plan.Steps, err = capture.ReadSteps(s.Capture)
	}
	if err == nil && s.CallManifest != "" {
		plan.Calls, err = capture.ReadCalls(s.CallManifest)
	}
	return err
}

// Select keeps the servers that were asked for: by their unique name, else by that of their entry or their gateway's.
func (s *Sources) Select(servers []*discover.Server, skipped []discover.Skipped) ([]*discover.Server, error) {
	if len(s.Servers) == 0 {
		return servers, nil
	}
	selected := map[*discover.Server]bool{}
	for _, name := range s.Servers {
		isUnique, isFound := slices.ContainsFunc(servers, func(server *discover.Server) bool { return server.Name == name }), false
		for _, server := range servers {
			if server.Name == name || !isUnique && (slices.Contains(server.Config.Names, name) || server.Gateway == name) {
				selected[server], isFound = true, true
			}
		}
		if i := slices.IndexFunc(skipped, func(entry discover.Skipped) bool { return entry.Name == name }); !isFound && i >= 0 {
			return nil, fmt.Errorf("%s:%d: server %q is %s; turn it on to measure it",
				skipped[i].File, skipped[i].Line, name, skipped[i].Reason)
		}
		if !isFound {
			return nil, fmt.Errorf("there is no server %q%s; the servers are: %s", name, s.Where(), Names(servers))
		}
	}
	return slices.DeleteFunc(servers, func(server *discover.Server) bool { return !selected[server] }), nil
}

// Where names the configs, to follow "there is no server".
func (s *Sources) Where() string {
	if len(s.Configs) == 0 {
		return ""
	}
	return " in " + strings.Join(s.Configs, " and ")
}

// Names lists servers for a message.
func Names(servers []*discover.Server) string {
	var names []string
	for _, server := range servers {
		names = append(names, server.Name)
	}
	return cmp.Or(strings.Join(names, ", "), "(none)")
}
