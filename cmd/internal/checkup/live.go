package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Live is the verdict on servers that stay connected. They are judged together, anew whenever one shows other lists.
type Live struct {
	// OnChange is called for each server whose verdict has changed because of another server. It may be nil.
	OnChange func(server int)
	// OnWithheld is called when a finding begins to withhold a tool or a server. It may be nil.
	OnWithheld func(Finding)

	policy   *Policy
	level    sdk.Severity
	isChosen func(engine.Check) bool

	mutex   sync.Mutex
	sources map[int]engine.Source // without a surface until it is known
	added   int
	isStale bool

	// judging is held for a whole judgement, so that the lists which arrive meanwhile are judged in one go.
	judging sync.Mutex
	logged  map[string]bool
	latest  atomic.Pointer[judgement]
}

type judgement struct {
	facts map[int]sdk.Server
	// withheld has the check that withholds each tool of each server. The tool "" stands for the whole server.
	withheld map[int]map[string]string
	// waived has the findings that will withhold each tool once their waivers have expired.
	waived map[int]map[string][]Finding
	err    error
}

// LiveChecks returns the filter for the checks that a proxy or gateway runs on these servers, or nil for none.
// Any settings file turns all checks on. Pins alone turn on only the checks of pins.
func (p *Policy) LiveChecks(isAskedFor bool, servers []*discover.Server) func(engine.Check) bool {
	p.seeOnlySome()
	var pinnable []sdk.Server
	for _, server := range servers {
		pinnable = append(pinnable, sdk.Server{Name: server.Name, Config: server.Config})
	}
	switch {
	case isAskedFor || len(p.Settings.Files) > 0:
		return p.isInView
	case len(p.Pins.Covered(pinnable...)) > 0:
		return needsBaseline
	}
	return nil
}

// AdmitLive holds back each server that a third-party check denies on its config alone, or whose launch differs from its pin.
func (p *Policy) AdmitLive(ctx context.Context, servers []*discover.Server, isChosen func(engine.Check) bool) error {
	for _, server := range servers {
		if named := p.options.Baseline; named != "" && len(p.Pins[:1].Covered(sdk.Server{Name: server.Name, Config: server.Config})) == 0 {
			// A wrong name must not turn the baseline off unnoticed.
			return fmt.Errorf("%s pins no server %q; pin it with scan --write-baseline, or pass --name with one of: %s",
				named, server.Name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(p.Pins[0].Servers)), ", "), "(none)"))
		}
	}
	if err := p.Load(ctx); err != nil || p.Engine.Err() != nil {
		return cmp.Or(err, p.Engine.Err())
	}
	// Whether a check has what it needs does not depend on the servers.
	empty := &Result{Policy: p, Inventory: engine.NewInventory(nil, p.Labels)}
	empty.comparePins()
	needsFacts := func(check engine.Check) bool { return len(check.Needs) > 0 && isChosen(check) }
	if err := empty.judge(ctx, needsFacts); err != nil || empty.Unknown() != nil {
		return cmp.Or(err, empty.Unknown())
	}
	_, err := p.admit(ctx, servers, nil, func(check engine.Check) bool { return check.Pack != engine.BuiltInPack || needsBaseline(check) })
	return err
}

// PinnedContent returns a function that refuses a release with the pinned version but other content.
// It returns nil if pins withhold nothing.
func (p *Policy) PinnedContent(server *discover.Server) func(sdk.Release) error {
	withholds := func(check engine.Check) bool {
		return needsBaseline(check) && check.Pack == engine.BuiltInPack && !check.Disabled && !p.ReportOnly[check.ID]
	}
	pins, pinnable := p.Pins, sdk.Server{Name: server.Name, Config: server.Config}
	if len(pins.Covered(pinnable)) == 0 || !slices.ContainsFunc(p.Engine.Checks(), withholds) {
		return nil
	}
	return func(release sdk.Release) error { return pins.CheckContent(pinnable, release) }
}

// NewLive returns a verdict without servers. Findings at this level or above withhold their server or tool.
func (p *Policy) NewLive(isChosen func(engine.Check) bool, level sdk.Severity) *Live {
	return &Live{policy: p, level: level, isChosen: isChosen, sources: map[int]engine.Source{}}
}

// Add takes a server as its config describes it, and returns the number by which it is known here.
func (l *Live) Add(declared engine.Source) (server int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	declared.Status, declared.Error = sdk.StatusNotStarted, "it has listed nothing yet"
	l.added++
	l.sources[l.added] = declared
	return l.added
}

// Remove judges the other servers without this one.
func (l *Live) Remove(ctx context.Context, server int) {
	l.mutex.Lock()
	delete(l.sources, server)
	l.isStale = true
	l.mutex.Unlock()
	l.refresh(ctx, server)
}

// Greet judges a server's instructions, which reach its client before anything can be listed.
// It returns the check that withholds the server, if any.
func (l *Live) Greet(ctx context.Context, server int, greeting engine.Source) (string, error) {
	l.mutex.Lock()
	sources := maps.Clone(l.sources)
	l.mutex.Unlock()
	for i, source := range sources {
		source.Surface = nil // the lists are judged soon enough, and are most of the work
		sources[i] = source
	}
	sources[server] = greeting
	return l.judge(ctx, sources, func(Finding) {}).on(server, "")
}

// Update judges all servers again, with the lists that this one shows now.
func (l *Live) Update(ctx context.Context, server int, source engine.Source) error {
	l.mutex.Lock()
	known, isThere := l.sources[server]
	if isThere && !reflect.DeepEqual([]any{known.Surface, known.Config}, []any{source.Surface, source.Config}) {
		l.sources[server], l.isStale = source, true
	}
	l.mutex.Unlock()
	l.refresh(ctx, server)
	_, err := l.Withholds(server, "")
	return err
}

// refresh judges what has changed because of one server, and tells the others whose verdict differs now.
func (l *Live) refresh(ctx context.Context, server int) {
	l.judging.Lock()
	defer l.judging.Unlock()
	l.mutex.Lock()
	sources, isStale, earlier := maps.Clone(l.sources), l.isStale, l.latest.Load()
	l.isStale = false
	l.mutex.Unlock()
	if isStale || earlier == nil || earlier.err != nil {
		logged := map[string]bool{}
		next := l.judge(ctx, sources, func(finding Finding) { l.log(finding, logged) })
		l.latest.Store(next)
		l.logged = logged
		for i := range sources {
			if i != server && l.OnChange != nil && earlier != nil && next.differsOn(i, earlier) {
				l.OnChange(i)
			}
		}
	}
}

// Withholds returns the check that withholds a tool as things stand, or "". The tool "" stands for the whole server.
func (l *Live) Withholds(server int, tool string) (string, error) {
	return l.latest.Load().on(server, tool)
}

// Facts returns a server as the checks last saw it.
func (l *Live) Facts(server int) sdk.Server {
	return cmp.Or(l.latest.Load(), &judgement{}).facts[server]
}

func (j *judgement) on(server int, tool string) (string, error) {
	if j == nil {
		return "", errors.New("nothing is judged yet")
	}
	if j.err != nil {
		return "", j.err
	}
	if facts, isJudged := j.facts[server]; !isJudged {
		return "", errors.New("this server is not judged")
	} else if facts.Status == sdk.StatusFailed {
		return "", fmt.Errorf("its lists cannot be measured: %s", facts.Error)
	}
	for _, finding := range j.waived[server][tool] {
		if j.withheld[server][tool] == "" && finding.Waiver.HasExpired() {
			return finding.Check, nil
		}
	}
	return j.withheld[server][tool], nil
}

func (j *judgement) differsOn(server int, other *judgement) bool {
	return (j.err == nil) != (other.err == nil) || j.err == nil && !maps.Equal(j.withheld[server], other.withheld[server])
}

func (l *Live) judge(ctx context.Context, numbered map[int]engine.Source, tell func(Finding)) (j *judgement) {
	j = &judgement{facts: map[int]sdk.Server{}, withheld: map[int]map[string]string{}, waived: map[int]map[string][]Finding{}}
	defer recoverInto(&j.err)
	numbers := slices.Sorted(maps.Keys(numbered))
	sources := make([]engine.Source, len(numbers))
	for i, number := range numbers {
		sources[i] = numbered[number]
	}
	r := &Result{Policy: l.policy, Inventory: engine.NewInventory(sources, l.policy.Labels), isServing: true}
	r.comparePins()
	err := r.judge(ctx, l.isChosen)
	findings := r.blame(ctx, l.level)
	if j.err = cmp.Or(err, r.Fault, r.Unknown()); j.err != nil {
		return j
	}
	for i, server := range r.Inventory.Servers {
		// A finding has a tool's name with its secrets masked.
		withheld, names := map[string]string{}, map[string][]string{"": {""}}
		masker := cmp.Or(sources[i].Masker, new(mask.Masker))
		for k := 0; sources[i].Surface != nil && k < len(sources[i].Surface.Tools); k++ {
			name := jsonio.ObjectOf(sources[i].Surface.Tools[k]).Text("name")
			if shown := masker.Text(name); shown != "" {
				names[shown] = append(names[shown], name)
			}
		}
		for _, finding := range findings {
			if finding.Server == "" {
				finding.Server, finding.Tool = server.Name, ""
			}
			for _, name := range names[finding.Tool] {
				if finding.Server == server.Name && sources[i].Surface != nil {
					withheld[name] = cmp.Or(withheld[name], finding.Check)
					tell(finding)
				}
			}
		}
		j.facts[numbers[i]], j.withheld[numbers[i]] = server, withheld
		j.waived[numbers[i]] = l.waivedOn(server.Name, names, r.Waived)
	}
	return j
}

// waivedOn groups by tool the findings on a server that only a waiver keeps from withholding. names maps shown names to real ones.
func (l *Live) waivedOn(server string, names map[string][]string, waived []Finding) map[string][]Finding {
	byTool := map[string][]Finding{}
	for _, finding := range waived {
		unwaived := finding
		unwaived.Waiver = nil
		if unwaived.Withholds(l.level) && finding.Artifact == "" && (finding.Server == server || finding.Server == "") {
			for _, name := range names[finding.Tool] {
				byTool[name] = append(byTool[name], finding)
			}
		}
	}
	return byTool
}

// log tells of a finding when it appears, and not at each judgement.
func (l *Live) log(finding Finding, logged map[string]bool) {
	what, details := "server withheld", []any{"server", finding.Server}
	if finding.Tool != "" {
		what, details = "tool withheld", append(details, "tool", finding.Tool)
	}
	if details = append(details, "check", finding.Check, "why", finding.Summary); finding.Evidence != "" {
		details = append(details, "evidence", strings.ReplaceAll(finding.Evidence, "\n", " "))
	}
	key := fmt.Sprint(details...)
	if !l.logged[key] && !logged[key] {
		if l.policy.out.Log.Warn(what, details...); l.OnWithheld != nil {
			l.OnWithheld(finding)
		}
	}
	logged[key] = true
}
