package checkup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// FindGraded is like [FindOne], for a command that gives a grade.
func FindGraded(ctx context.Context, options *Options, out *console.Console, verb string) (*Setup, error) {
	options.Grades = true
	s, err := FindOne(ctx, options, out, verb)
	if err != nil {
		return nil, err
	}
	if saved, isSaved := s.Saved[s.Servers[0]]; isSaved {
		err = addLaunch(&saved.Source)
		s.Saved[s.Servers[0]] = saved
	}
	return s, err
}

// GradeSource grades a surface that was read without its server.
func (p *Policy) GradeSource(ctx context.Context, source engine.Source) (*Result, error) {
	if err := addLaunch(&source); err != nil {
		return nil, err
	}
	r := &Result{Policy: p, Inventory: engine.NewInventory([]engine.Source{source}, p.Labels)}
	r.comparePins()
	err := r.judge(ctx, p.isInView)
	r.AddGrade()
	return r, err
}

// addLaunch lets the checks of configs see what the manifest of an extension would start.
// Unlike the reader of configs, it expands nothing and opens no file that the manifest names.
func addLaunch(source *engine.Source) error {
	path := source.Config.File
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // A name has no file, and a pipe cannot be read again.
	}
	data, _ := textfile.ReadJSON(path) // Python is no manifest
	written := jsonio.ObjectOf(jsonio.ObjectOf(data)["server"])["mcp_config"]
	if written == nil {
		return nil
	}
	var entry struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env"`
	}
	err := jsonio.Decode(written, &entry)
	overrides := jsonio.ObjectOf(jsonio.ObjectOf(written)["platform_overrides"])
	if own := overrides[strings.Replace(runtime.GOOS, "windows", "win32", 1)]; own != nil {
		err = cmp.Or(err, jsonio.Decode(own, &entry))
	}
	env := map[string]*string{}
	for name, value := range entry.Env {
		env[name] = &value
	}
	server, commandErr := discover.FromCommand(launch.Join(append([]string{entry.Command}, entry.Args...)), env)
	if cmp.Or(err, commandErr) != nil {
		return fmt.Errorf("%s: server.mcp_config cannot be judged; give it a command, a list of args and an env, all of texts", path)
	}
	declared, place := collect.Declared(server, false), source.Config
	source.Config, source.Masker, source.Written = declared.Config, declared.Masker, []engine.Written{{File: path, Env: entry.Env}}
	source.Config.File, source.Config.Line, source.Config.Scope, source.Config.Names = path, place.Line, place.Scope, place.Names
	markMissingSchemas(source, data)
	return nil
}

// markMissingSchemas takes a schema that a manifest leaves out, as its format allows, for unknown and not for a fault.
func markMissingSchemas(source *engine.Source, manifest []byte) {
	start := sdk.Location{File: source.Config.File, Line: 1}
	code := cmp.Or(source.Code, &engine.Code{Files: map[string]string{start.File: string(manifest)}, Origins: map[string][]sdk.Origin{}})
	for _, definition := range source.Surface.Tools {
		if tool := jsonio.ObjectOf(definition); tool["inputSchema"] == nil {
			origin := append(code.Origins[tool.Text("name")], sdk.Origin{Location: start})[0]
			origin.Unknown = []string{"input_schema"}
			code.Origins[tool.Text("name")] = []sdk.Origin{origin}
			code.Gaps = []sdk.Gap{{Location: start, What: "The manifest does not give the input schemas of its tools"}}
		}
	}
	source.Code = code
}

// AddGrade grades a result on one server, and gives each finding its cost.
func (r *Result) AddGrade() {
	server, counted := r.Inventory.Servers[0], engine.Result{Outcomes: r.Outcomes}
	for _, finding := range r.Findings {
		if !finding.ReportOnly {
			counted.Findings = append(counted.Findings, finding.Finding)
		}
	}
	var withheld string
	if i := slices.IndexFunc(r.Outcomes, func(outcome engine.Outcome) bool { return outcome.Status == engine.Failed }); i >= 0 {
		withheld = "the check " + r.Outcomes[i].ID + " failed"
	} else if err := r.Unknown(); err != nil {
		withheld = err.Error()
	}
	r.Grade = grade.New(counted, server, withheld)
	for i, finding := range r.Findings {
		if !finding.ReportOnly {
			r.Findings[i].Cost = r.Grade.Cost(finding.Finding)
		}
	}
}

// gateGrade applies the gates of a scan, and reports whether there is a grade to gate. A gate on a grade is one on findings.
func (r *Result) gateGrade(isGated bool) bool {
	r.ApplyGates()
	r.Verdict.IsGated = r.Verdict.IsGated || isGated
	if server := r.Inventory.Servers[0]; server.Status != sdk.StatusOK {
		// The settings may let a scan go on without this server, but nothing else is graded here.
		r.Verdict.Add(Failure{Code: Unreachable, Message: server.Name + ": " + server.Error, isError: true})
		return false
	}
	if err := r.Unknown(); err != nil && isGated {
		r.Verdict.Add(Failure{Code: Unchecked, Message: err.Error()})
	}
	return true
}

// ApplyScoreGate sets the verdict of an analysis. The least score may be nil.
func (r *Result) ApplyScoreGate(least *float64) {
	switch {
	case !r.gateGrade(least != nil) || least == nil || r.Grade.Withheld != "":
	case r.Grade.Score == nil:
		r.Verdict.Add(Failure{Code: OverBudget, Message: "score gate: nothing could be graded"})
	case *r.Grade.Score < *least:
		r.Verdict.Add(Failure{Code: OverBudget, Message: fmt.Sprintf("score gate: %.1f is below %v", *r.Grade.Score, *least)})
	}
}

// ApplyBandGate sets the verdict of a scorecard that shows these layers.
func (r *Result) ApplyBandGate(layers []string) {
	if !r.gateGrade(true) || r.Grade.Withheld != "" && r.Grade.CappedBy == nil {
		return
	}
	band := r.Grade.Band(layers)
	if code := map[grade.Band]Code{grade.Orange: OverBudget, grade.Red: HasFindings}[band]; code != 0 {
		r.Verdict.Add(Failure{Code: code, Message: "the card is " + band.String()})
	}
}
