package checkup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/usage"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// judgesUse is true for a built-in check that needs the history.
func judgesUse(check engine.Check) bool {
	return check.Pack == engine.BuiltInPack && policies.IsUsageCheck(check.ID)
}

// locateHistory finds the clients' histories. If there are none, it costs only a few looks at folders.
func (s *Setup) locateHistory() {
	if !s.ReadsHistory() {
		return
	}
	s.history = usage.Locate(s.Folder)
	s.history.SkipsResults = !s.options.Usage // advice goes by the calls alone
	for _, server := range s.Servers {
		// A stranger's project could name any file, or a network path.
		if file := s.gateways[server]; file != nil && !server.Untrusted {
			if _, err := os.Stat(file.Spine.AuditDB); !errors.Is(err, os.ErrNotExist) {
				s.addDatabase(usage.Database{Path: file.Spine.AuditDB, HasAllCalls: file.Security.AuditAllCalls})
			}
		}
	}
	s.hasHistory = !s.history.AreEmpty()
}

// addDatabase keeps a file once, however many gateways write to it.
func (s *Setup) addDatabase(next usage.Database) {
	for i, known := range s.history.Databases {
		if store.IsSame(known.Path, next.Path) {
			s.history.Databases[i].HasAllCalls = known.HasAllCalls && next.HasAllCalls
			return
		}
	}
	s.history.Databases = append(s.history.Databases, next)
}

// startHistory reads in the background. The function waits for the history, which is nil if there is none to read.
func (s *Setup) startHistory(ctx context.Context) func() (*usage.History, error) {
	var history *usage.History
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer recoverInto(&err)
		if s.hasHistory {
			history = usage.Read(ctx, s.history, time.Now().Add(-usage.DefaultPeriod))
		}
	}()
	return func() (*usage.History, error) {
		<-done
		return history, cmp.Or(err, context.Cause(ctx))
	}
}

// addUsage sets the result's Used, if the history covers anything in the result.
func (s *Setup) addUsage(r *Result, history *usage.History) {
	used := r.Inventory
	if history != nil && !s.options.Usage {
		used = new(*used)
		used.Servers, used.Artifacts = slices.Clone(used.Servers), slices.Clone(used.Artifacts)
		for i := range used.Servers {
			used.Servers[i].Tools = slices.Clone(used.Servers[i].Tools)
		}
	}
	if history != nil && !history.IsEmpty() && s.join(history, used).Annotate() {
		used.Facts = slices.Sorted(slices.Values(append(slices.Clone(used.Facts), sdk.FactUsage)))
		r.Used = used
	}
	if !s.options.Usage {
		return
	}
	for _, err := range cmp.Or(history, &usage.History{}).Unread {
		s.out.Warn(err.Error())
	}
	if r.Used == nil {
		s.out.Notice("no conversation of the last 30 days had these servers or skills, so their use is unknown")
	}
}

// Usage counts the calls since a time, and starts no server. It also reads the audits in these databases, which must be readable.
func (s *Setup) Usage(ctx context.Context, since time.Time, clients, databases []string) (*usage.Summary, error) {
	for _, path := range databases {
		if err := usage.CheckDatabase(ctx, path); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(s.history.Databases, func(known usage.Database) bool { return store.IsSame(known.Path, path) }) {
			s.addDatabase(usage.Database{Path: path})
		}
	}
	inventory := &sdk.Inventory{Artifacts: s.Artifacts}
	for _, server := range s.Servers {
		declared := sdk.Server{Name: server.Name, Clients: server.Clients, Config: server.Config, Status: server.Status}
		inventory.Servers = append(inventory.Servers, declared)
	}
	history := usage.Read(ctx, s.history, since)
	return s.join(history, inventory).Summarize(clients), context.Cause(ctx)
}

// join matches a history with an inventory that lists the setup's servers in the same order.
func (s *Setup) join(history *usage.History, inventory *sdk.Inventory) *usage.Joined {
	var leftOut []*discover.Server
	if len(s.options.Sources.Clients) > 0 { // a tool is unused only if no client has called it
		leftOut, _ = discover.Find(s.Machine(), nil).Resolve(discover.Trust{}, nil)
	}
	servers := make([]usage.Server, len(s.Servers))
	for i, server := range s.Servers {
		config := server.Config
		servers[i] = usage.Server{
			Server: &inventory.Servers[i], Uses: server.Uses, Gateway: server.Gateway,
			Reach: s.reach(config.Scope, config.Project, config.File),
		}
		if file := s.gateways[server]; file != nil {
			servers[i].ShownAs = file.NamesOf
		}
		for _, other := range leftOut {
			isSame := other.Config.Command == config.Command && other.Config.URL == config.URL
			if isSame && slices.Equal(other.Config.Args, config.Args) && config.Command+config.URL != "" {
				servers[i].Aliases = append(servers[i].Aliases, other.Config.Names...)
			}
		}
	}
	var skills []usage.Skill
	for i, artifact := range inventory.Artifacts {
		if artifact.Kind == sdk.KindSkill {
			reach := s.reach(artifact.Scope, artifact.Project, artifact.File)
			skills = append(skills, usage.Skill{Artifact: &inventory.Artifacts[i], Reach: reach})
		}
	}
	return history.Join(servers, skills)
}

// reach returns the folders in which a client loads what this file declares.
func (s *Setup) reach(scope, project, file string) usage.Reach {
	if scope != sdk.ScopeProject && scope != sdk.ScopeLocal {
		return usage.Reach{}
	}
	if project == "" {
		project = s.Machine().Dir
		// The folders lead from the working directory up to the root of its repository.
		for _, project = range s.ProjectFolders() {
			if scope == sdk.ScopeProject && store.IsInside(file, project) {
				break
			}
		}
	}
	resolved, _ := filepath.EvalSymlinks(project)
	_, err := os.Stat(filepath.Join(project, ".git"))
	return usage.Reach{Folders: []string{project, cmp.Or(resolved, project)}, IsShallow: scope == sdk.ScopeLocal && err != nil}
}

// advise runs the checks on use against a copy of the inventory, unless the inventory itself has the counts.
func (r *Result) advise(ctx context.Context) error {
	if r.Used == nil || r.Used == r.Inventory {
		r.Advised = lists.Filter(r.Findings, func(finding Finding) bool { return judgesUse(*finding.By) })
		return nil
	}
	apart := &Result{Policy: r.Policy, Inventory: r.Used}
	err := apart.judge(ctx, judgesUse)
	if r.Advised = apart.Findings; apart.Fault != nil {
		r.out.Warn(apart.Fault.Error())
	}
	return err
}
