package cli

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// The methods of this file each add the flags of one part of the checkup's options.

func (c *command) addSources() {
	flags, s := c.Flags(), &c.Sources
	flags.StringArrayVar(&s.Configs, "config", nil, "read this client config `FILE` (repeats)")
	flags.StringArrayVar(&s.Dumps, "tools-json", nil, "read a saved tool list from `FILE` (repeats)")
	flags.StringArrayVar(&s.Code, "source", nil,
		"read the Python file or folder, or the manifest, at `PATH` without running it; "+
			"beside a server or dump, find its tools in that folder, in any language (repeats)")
	flags.StringArrayVar(&s.Commands, "stdio", nil, "start the server with this `COMMAND` (repeats)")
	flags.StringArrayVar(&s.HTTP, "http", nil, "reach a server at `URL` (repeats)")
	flags.StringArrayVar(&s.SSE, "sse", nil, "reach a legacy SSE server at `URL` (repeats)")
	flags.StringArrayVar(&s.Headers, "header", nil, "send `'Name: value'` to each typed URL (repeats)")
	flags.StringArrayVar(&s.Env, "env", nil, "set `NAME=value` for each typed command or package (repeats)")
	if flags.Lookup("client") == nil { // policy export has its own
		addClient := func(id string) { s.Clients = append(s.Clients, id) }
		c.addChoice("client", "NAME", "discover only this client (repeats)", discover.ClientIDs(), addClient)
	}
	flags.StringArrayVar(&s.Servers, "server", nil, "take only the server of this `NAME` (repeats)")
	c.group(groupSources)

	flags.Var(duration(&s.Timeout, "SECONDS", ""), "timeout",
		"time for each server (default 10; 30 for a package's start, 60 for npx, uvx and the like)")
	flags.BoolVar(&s.InheritEnv, "inherit-env", false, "give servers, but no package, your whole environment")
	c.addOSV()
	c.addTrust()
	c.addLabels()
	c.group(groupCollecting)
	_ = c.MarkFlagFilename("config", "json", "jsonc", "code-workspace", "toml", "yaml", "yml")
	_ = c.MarkFlagFilename("tools-json", "json")
}

// addPackageFlags is for a command that starts nothing but a package.
func (c *command) addPackageFlags() {
	flags, s := c.Flags(), &c.Sources
	flags.StringArrayVar(&s.Env, "env", nil, "give the package `NAME=value` in place of a decoy (repeats)")
	flags.StringArrayVar(&s.Servers, "server", nil, "take the server of this `NAME` from a server.json")
	flags.Var(duration(&s.Timeout, "SECONDS", ""), "timeout", "time for the package's start (default 30)")
	flags.BoolVar(&s.NoConnect, "no-connect", false, "fetch the package, but do not start it")
	c.group(groupCollecting)
	c.addTrust()
}

var measuringGroups = []string{groupSources, groupCollecting, groupBaseline}

func (c *command) addTrust() {
	c.addSwitch(&c.Trust, "trust-project", "act on this directory's configs, settings and baseline")
}

func (c *command) addOSV() {
	c.addSwitch(&c.Packages.AsksOSV, "osv", "ask OSV for the vulnerabilities and malware among the servers' packages")
	c.Flags().StringArrayVar(&c.Packages.Dumps, "osv-dump", nil, "look them up in OSV's all.zip, or the folder, at `PATH` (repeats)")
}

func (c *command) addLabels() {
	c.Flags().StringArrayVar(&c.Labels, "label", nil, "put `KEY=value` into the inventory (repeats)")
}

// addNoConnect is for the commands that have something to say about a server that was not measured.
func (c *command) addNoConnect() {
	c.Flags().BoolVar(&c.Sources.NoConnect, "no-connect", false, "check the configs and fetch packages, but start and contact no server")
	c.group(groupCollecting)
}

func (c *command) addCapture() {
	c.Flags().Var(filePath(&c.Sources.Capture), "capture", "lead the server through the phases that `FILE` lists")
	c.group(groupCollecting)
}

// addPacks is for every command that starts a server, which a pack may deny.
func (c *command) addPacks() {
	c.Flags().StringArrayVar(&c.Packs, "policy", nil, "also run the checks in the file, folder or built pack `PATH` (repeats)")
	c.addCheckTimeout(&c.CheckTimeout)
	c.addSettings()
	c.group("Checks")
}

func (c *command) addCheckTimeout(into *time.Duration) {
	c.Flags().Var(duration(into, "DURATION", engine.DefaultTimeout.String()), "policy-timeout", "time for each third-party check")
}

func (c *command) addSettings() {
	c.Flags().StringArrayVar(&c.SettingsFiles, "settings", nil, "also read the settings in `FILE` (repeats)")
	c.Flags().Var(filePath(&c.VerificationKey), "verification-key", "accept only packs signed for the public key in `FILE`")
}

func (c *command) addChecks() {
	c.addPacks()
	c.Flags().StringSliceVar(&c.Chosen.Only, "only-check", nil, "run only the check `ID` (repeats)")
	c.Flags().StringSliceVar(&c.Chosen.Disable, "disable-check", nil, "do not run the check `ID` (repeats)")
	c.Flags().StringSliceVar(&c.Chosen.ReportOnly, "report-only", nil, "let the check `ID` fail no gate (repeats)")
	c.group("Checks")
	for _, flag := range []string{"only-check", "disable-check", "report-only"} {
		complete(c.Command, flag, builtInIDs)
	}
}

func builtInIDs() (ids []string) {
	if checks, err := engine.Load(context.Background(), engine.Options{ForAuthors: true}); err == nil {
		for _, check := range checks.Checks() {
			ids = append(ids, cobra.CompletionWithDesc(check.ID, check.Title))
		}
	}
	return ids
}

func (c *command) addAuthorChecks() {
	c.Flags().BoolVar(&c.ForAuthors, "author-checks", false, "also run the checks of analyze and scorecard")
	c.group("Checks")
}

func (c *command) addBaseline() {
	c.Flags().Var(filePath(&c.Baseline), "baseline",
		"compare with the baseline at `PATH` (default "+baseline.DefaultPath+"), besides your own pins")
	c.group(groupBaseline)
}

func (c *command) addSeverityGate() {
	c.addSeverity(&c.Gates.Severity, "fail-on-severity", "exit 2 on a finding at or above this level")
}

func (c *command) addTotalGate() {
	budget := wholeNumber(0, "", func(n int) { c.Gates.FailOverTotal = &n })
	c.Flags().Var(budget, "fail-over-total", "exit 1 if all together have more than N tokens")
}

func (c *command) addGates() {
	flags, gates := c.Flags(), &c.Gates
	flags.Var(wholeNumber(0, "", func(n int) { gates.FailOver = &n }), "fail-over", "exit 1 if any one server has more than N tokens")
	c.addTotalGate()
	c.addSeverityGate()
	c.addSwitch(&gates.OnNew, "fail-on-new", "exit 2 only on findings that the baseline lacks")
	c.addSwitch(&gates.OnUnreachable, "fail-on-unreachable", "exit 3 if any server or config cannot be read")
	flags.StringArrayVar(&gates.AllowUnmeasured, "allow-unmeasured", nil,
		"let the server `NAME` pass although it was not measured; * stands for any text (repeats)")
	c.group("Gates")
}

func (c *command) addPrices() {
	flags, prices := c.Flags(), &c.Prices
	prices.Turns = 10
	flags.StringArrayVar(&prices.Models, "model", nil,
		"price for `MODEL` (repeats; default one of each provider); the first is the one to ask")
	flags.Var(wholeNumber(1, "10", func(turns int) { prices.Turns = turns }), "turns", "requests in a session")
	flags.Var(filePath(&prices.File), "prices", "lay the prices in `FILE` over the built-in ones")
	flags.BoolVar(&prices.Refresh, "refresh-pricing", false, "fetch LiteLLM's live price table")
	flags.BoolVar(&prices.NoCost, "no-cost", false, "leave out dollars")
	c.group("Costs")
	complete(c.Command, "model", cost.KnownModels)
}

func (c *command) addPrecise() {
	c.Flags().BoolVar(&c.Model.Counts, "precise", false, "have the provider of each --model count the tokens (default Anthropic)")
}

func (c *command) addTokenBackend() {
	c.addChoice("token-backend", "NAME", "with api, the provider of each --model counts the tokens", []string{"offline", "api"},
		func(backend string) { c.Model.Counts = backend == "api" })
}

func (c *command) addQueries(usage string) {
	c.Flags().Var(filePath(&c.Model.Queries), "queries", usage)
	setSamples := func(samples int) { c.Model.Samples = samples }
	c.Flags().Var(wholeNumber(1, strconv.Itoa(model.DefaultSamples), setSamples), "samples", "answers to each query")
}

// addModel adds the flags that choose a model. Call it after adding the flags that need one.
func (c *command) addModel() {
	flags, m := c.Flags(), &c.Model
	c.addChoice("provider", "NAME", "whose API to speak (default by the model's name)", []string{llm.Anthropic, llm.OpenAI, llm.Gemini},
		func(provider string) { m.Provider = provider })
	flags.Var(decimal("DOLLARS", strconv.Itoa(model.DefaultMaxCost), math.MaxFloat64, &m.MaxCost), "max-cost", "spend no more than this")
	setConcurrency := func(calls int) { m.Concurrency = calls }
	flags.Var(wholeNumber(1, strconv.Itoa(model.DefaultConcurrency), setConcurrency), "concurrency", "calls at a time")
	flags.Var(filePath(&m.AnswersFile), "answers", "keep the answers in `FILE`, and ask nothing that it has")
	flags.BoolVar(&m.Resumes, "resume", false, "the same as --answers "+filepath.ToSlash(model.ResumeFile)+", unless there is a run folder")
	c.group(groupModel)
}

// refuseIdle names a flag that would quietly do nothing. switches are the flags that would give it a use.
func (c *command) refuseIdle(switches string) error {
	useful := []string{"token-backend", "llm", "precise"}
	if c.Model.Counts {
		useful = append(useful, "provider", "max-cost", "concurrency", "answers", "resume", "margin", "timeout")
	}
	if idle := c.given([]string{groupModel}, useful...); idle != "" && !c.Model.Asks() {
		return fmt.Errorf("--%s has no use unless a model is asked; add %s", idle, switches)
	}
	return nil
}

func (c *command) addShape(shape *trim.Shape) {
	shape.Level = trim.Essential
	setLevel := func(level string) { shape.Level = trim.Level(level) }
	c.addChoice("keep-descriptions", "LEVEL", "how much prose stays (default essential)", trim.Levels(), setLevel)
	c.Flags().Var(toolNames(&shape.Allow), "allow-tools", "serve only these tools, as in a,b,get_* (repeats)")
	c.Flags().Var(toolNames(&shape.Deny), "deny-tools", "do not serve these tools (repeats)")
	c.group(groupTrimming)
}

// addWholeSetup is for the commands that take in all that the clients load.
func (c *command) addWholeSetup() {
	c.Flags().BoolVar(&c.Sources.AllProjects, "all-projects", false, "also every other project that your clients know")
	c.group(groupSources)
	c.addNoConnect()
}
