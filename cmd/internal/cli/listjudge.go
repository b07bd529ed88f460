package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// listJudge runs the pipeline's later stages on each surface that one server shows a proxy.
type listJudge struct {
	*livePolicy
	upstream *collect.Upstream

	digest  [sha256.Size]byte
	verdict proxy.Verdict // on the surface of that digest
	logged  map[string]bool
}

func (j *listJudge) judge(ctx context.Context, surface engine.Surface) (verdict proxy.Verdict, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error, please report it: %v", fault)
		}
	}()
	j.mutex.Lock()
	defer j.mutex.Unlock()
	digest := sha256.Sum256(jsonio.Encode([]any{surface, surface.Tools == nil}))
	if digest == j.digest {
		return j.verdict, nil
	}
	source := j.upstream.Source(&surface)
	result := &report.Report{Inventory: engine.NewInventory([]engine.Source{source}, j.labels)}
	if server := result.Inventory.Servers[0]; server.Status != sdk.StatusOK {
		return verdict, fmt.Errorf("its lists cannot be measured: %s", server.Error)
	}
	if len(j.setup.baselines) > 0 {
		j.setup.pins.Compare(result.Inventory)
	}
	if err := cmp.Or(j.checks.judge(ctx, result), lockedButNotRun(result)); err != nil {
		return verdict, err
	}
	j.digest, j.verdict = digest, j.verdictOn(result, source)
	return j.verdict, nil
}

func (j *listJudge) verdictOn(result *report.Report, source engine.Source) proxy.Verdict {
	verdict, byShownName, logged := proxy.Verdict{Tools: map[string]string{}}, map[string]string{}, map[string]bool{}
	listed := map[string]bool{}
	for _, tool := range result.Inventory.Servers[0].Tools {
		listed[tool.Name] = true
	}
	for _, finding := range result.Findings {
		// The client has filled in its variables by now, so nothing tells which secrets were written in its config.
		if finding.Check == "S02" {
			continue
		}
		if finding.Severity.Rank() < j.severity.Rank() || result.ReportOnly[finding.Check] || finding.Tool != "" && !listed[finding.Tool] {
			continue
		}
		what, details := "server withheld", []any{"check", finding.Check, "why", finding.Summary}
		if finding.Tool == "" {
			verdict.Server = cmp.Or(verdict.Server, finding.Check)
		} else {
			byShownName[finding.Tool] = cmp.Or(byShownName[finding.Tool], finding.Check)
			what, details = "tool withheld", append([]any{"tool", finding.Tool}, details...)
		}
		if finding.Evidence != "" {
			details = append(details, "evidence", strings.ReplaceAll(finding.Evidence, "\n", " "))
		}
		key := fmt.Sprint(details...)
		if logged[key] = true; !j.logged[key] {
			j.upstream.Log().Warn(what, details...)
		}
	}
	j.logged = logged
	// A finding has a tool's name with its secrets masked.
	for _, definition := range source.Surface.Tools {
		name := jsonio.ObjectOf(definition).Text("name")
		verdict.Tools[name] = byShownName[source.Masker.Text(name)]
	}
	return verdict
}
