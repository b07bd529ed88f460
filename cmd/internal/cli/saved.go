package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// addTargetOrDump is like addTarget, but takes a JSON file for a dump.
func (s *sourceFlags) addTargetOrDump(words []string) {
	if len(words) == 1 && strings.EqualFold(filepath.Ext(words[0]), ".json") && !discover.IsURL(words[0]) {
		if _, err := os.Stat(words[0]); err == nil || !strings.Contains(words[0], " ") {
			s.dumps, words = append(s.dumps, words[0]), nil
		}
	}
	s.addTarget(words)
}

// readSaved returns a stand-in for each surface that needs no server, and the surface that each stands for.
func (s *sourceFlags) readSaved() (standIns []*discover.Server, saved map[*discover.Server]collect.Result, err error) {
	saved = map[*discover.Server]collect.Result{}
	add := func(read engine.Source, phases []capture.Phase, fault error) {
		standIn := discover.FromDump(read.Name, read.Config)
		if standIns, saved[standIn] = append(standIns, standIn), (collect.Result{Source: read, Phases: phases}); err == nil {
			err = fault
		}
	}
	for _, path := range s.dumps {
		dump, fault := engine.ReadDump(path)
		add(dump, nil, fault)
	}
	for _, path := range s.code {
		read, fault := source.Read(path, "")
		add(read, nil, fault)
	}
	for _, given := range s.given {
		add(given, nil, nil)
	}
	if s.phases != "" {
		read, phases, fault := capture.ReadPhases(s.phases)
		add(read, phases, fault)
	}
	return standIns, saved, err
}

func (s *sourceFlags) addCapture(command *cobra.Command) {
	command.Flags().Var(filePath(&s.capture), "capture", "lead the server through the phases that `FILE` lists")
	group(command, groupCollecting)
}

func (s *sourceFlags) readPlan() (plan capture.Plan, err error) {
	if s.capture+s.callManifest != "" && len(s.dumps)+len(s.code)+len(s.phases) > 0 {
		return plan, errors.New("calls need a live server; name its command or URL")
	}
	if s.capture != "" {
		plan.Steps, err = capture.ReadSteps(s.capture)
	}
	if err == nil && s.callManifest != "" {
		plan.Calls, err = capture.ReadCalls(s.callManifest)
	}
	return plan, err
}
