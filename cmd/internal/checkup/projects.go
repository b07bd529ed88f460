package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// projectReader gathers what the clients load only in the other projects that they know.
type projectReader struct {
	*Setup
	// seen holds the places of the servers and artifacts that the run already has.
	seen map[string]bool
}

func (p projectReader) isNew(place ...any) bool {
	key := fmt.Sprintf("%#v", place)
	defer func() { p.seen[key] = true }()
	return !p.seen[key]
}

func (p projectReader) isNewServer(server *discover.Server) bool {
	config := server.Config
	return p.isNew(config.File, config.Line, config.Names, config.Args, config.Command, config.URL)
}

func (p projectReader) isNewArtifact(a sdk.Artifact) bool {
	return p.isNew(a.Kind, a.File, a.Line, a.DeclaredName)
}

func (p projectReader) isNewSkipped(entry discover.Skipped) bool {
	return p.isNew(entry.File, entry.Line, entry.Client, entry.Name, entry.Reason)
}

func (p projectReader) isNewError(err error) bool { return p.isNew(err.Error()) }

// addOtherProjects puts the other projects' servers and artifacts after those of the working directory.
func (s *Setup) addOtherProjects(far sight) error {
	if s.options.WriteBaseline != "" {
		return errors.New("a baseline pins one project, so --write-baseline does not go with --all-projects; run it in each project")
	}
	p := projectReader{s, map[string]bool{}}
	lists.Filter(s.Servers, p.isNewServer)
	lists.Filter(s.Artifacts, p.isNewArtifact)
	lists.Filter(s.Skipped, p.isNewSkipped)
	lists.Filter(s.Errors, p.isNewError)
	for _, project := range s.KnownProjects() {
		if !store.IsSame(project, s.Machine().Dir) {
			p.add(project, far)
		}
	}
	return nil
}

func (p projectReader) add(project string, far sight) {
	machine, label := p.Machine(), "@"+filepath.ToSlash(project)
	if inHome, err := filepath.Rel(machine.Home, project); err == nil && filepath.IsLocal(inHome) {
		label = "@" + path.Join("~", filepath.ToSlash(inHome))
	}
	machine.Dir = project
	configs, artifacts := p.options.Sources.Discover(machine)
	servers, skipped := configs.Resolve(earlierTrust(configs), nil)
	servers = lists.Filter(servers, func(server *discover.Server) bool {
		return baseline.BelongsToProject(sdk.Server{Config: server.Config})
	})
	servers = p.seeThrough(discover.Merge(append(servers, p.skip(lists.Filter(skipped, p.isNewSkipped)...)...)), far)
	for _, server := range lists.Filter(servers, p.isNewServer) {
		server.Name, server.Config.Project = server.Name+label, project
		server.Reason = strings.Replace(server.Reason, "pass --trust-project", "scan in that project and answer that you trust it", 1)
		p.Servers = append(p.Servers, server)
	}
	p.addArtifacts(lists.Filter(artifacts, p.isNewArtifact), project, label)
	p.Errors = append(p.Errors, lists.Filter(configs.Errors, p.isNewError)...)
}

// addArtifacts adds another project's artifacts.
// It renames them, because every project has a CLAUDE.md, and updates their references to each other.
func (p projectReader) addArtifacts(artifacts []sdk.Artifact, project, label string) {
	suffixes := map[string]string{}
	for _, artifact := range artifacts {
		suffixes[artifact.Key], suffixes[artifact.Name] = label, label
	}
	for _, artifact := range artifacts {
		artifact.Project, artifact.Plugin = project, artifact.Plugin+suffixes[artifact.Plugin]
		artifact.Name, artifact.Key = artifact.Name+label, artifact.Key+label
		for i, use := range artifact.Uses {
			artifact.Uses[i].Rival += suffixes[use.Rival]
		}
		p.Artifacts = append(p.Artifacts, artifact)
	}
}

// earlierTrust goes by the user's earlier answers alone. A flag or a CI job speaks only of the working directory.
func earlierTrust(configs *discover.Configs) discover.Trust {
	earlier := trust.Earlier(asTrustFiles(configs.ProjectFiles()))
	return discover.Trust{Directory: earlier.Directory, Files: earlier.Files}
}

// here returns the inventory without the other projects. It shares memory with the full inventory, in which this project comes first.
func (r *Result) here() *sdk.Inventory {
	here := *r.Inventory
	if i := slices.IndexFunc(here.Servers, func(server sdk.Server) bool { return server.Config.Project != "" }); i >= 0 {
		here.Servers = here.Servers[:i]
	}
	if i := slices.IndexFunc(here.Artifacts, func(artifact sdk.Artifact) bool { return artifact.Project != "" }); i >= 0 {
		here.Artifacts = here.Artifacts[:i]
	}
	return &here
}

// evaluateByProject shows a check only servers that are loaded together: those of one project, and the user's own.
func (r *Result) evaluateByProject(ctx context.Context, isChosen func(engine.Check) bool) (engine.Result, error) {
	var projects []string
	for _, server := range r.Inventory.Servers {
		if project := server.Config.Project; project != "" && !slices.Contains(projects, project) {
			projects = append(projects, project)
		}
	}
	if projects == nil {
		return r.evaluate(ctx, r.Inventory, isChosen)
	}
	part := *r.Inventory
	part.Servers = lists.Filter(part.Servers, func(server sdk.Server) bool { return server.Config.Project == "" })
	all, err := r.evaluate(ctx, &part, isChosen)
	for _, project := range projects {
		part.Artifacts = nil
		part.Servers = lists.Filter(r.Inventory.Servers, func(server sdk.Server) bool {
			return server.Config.Project == project || server.Config.Project == "" && !baseline.BelongsToProject(server)
		})
		more, fault := r.evaluate(ctx, &part, func(check engine.Check) bool { return isChosen(check) && !check.NeedsArtifacts() })
		for _, finding := range more.Findings {
			if !slices.ContainsFunc(all.Findings, func(known sdk.Finding) bool { return known.Fingerprint == finding.Fingerprint }) {
				all.Findings = append(all.Findings, finding)
			}
		}
		err = cmp.Or(err, fault)
	}
	sortBySeverity(all.Findings)
	return all, err
}
