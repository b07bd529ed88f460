package engine_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/capability"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	labelledDumps = flag.String("capability-dumps", "", "a folder of dumps, for TestCapabilitiesAgainstLabels")
	labelsFile    = flag.String("capability-labels", "", `lines of {"server", "tool", "capabilities"}; a server is a dump's file name`)
	showsMisses   = flag.Bool("capability-misses", false, "list each tool on which the rules and the labels differ")
)

type tally struct{ both, labelled, found float64 }

func (t *tally) add(isLabelled, isFound bool, weight float64) {
	if isLabelled {
		t.labelled += weight
	}
	if isFound {
		t.found += weight
	}
	if isLabelled && isFound {
		t.both += weight
	}
}

type capabilityLabel struct {
	Server, Tool string
	Capabilities []string
}

func readCapabilityLabels(t *testing.T) map[string][]capabilityLabel {
	t.Helper()
	text, err := os.ReadFile(*labelsFile)
	if err != nil {
		t.Fatal(err)
	}
	byServer := map[string][]capabilityLabel{}
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var label capabilityLabel
		if err := decoder.Decode(&label); err != nil {
			t.Fatal(err)
		}
		server := strings.TrimSuffix(label.Server, ".json")
		byServer[server] = append(byServer[server], label)
	}
	return byServer
}

func TestCapabilitiesAgainstLabels(t *testing.T) {
	if *labelledDumps == "" || *labelsFile == "" {
		t.Skip("it needs -capability-dumps and -capability-labels")
	}
	byTool, byServer := make([]tally, len(capability.Names)), make([]tally, len(capability.Names))
	for server, labels := range readCapabilityLabels(t) {
		source, err := engine.ReadDump(filepath.Join(*labelledDumps, server+".json"))
		if err != nil {
			t.Fatal(err)
		}
		tools := inventoryOf(source).Servers[0].Tools
		for _, label := range labels {
			at := slices.IndexFunc(tools, func(tool sdk.Tool) bool { return tool.Name == label.Tool })
			if at < 0 {
				t.Fatalf("%s has no tool %s", server, label.Tool)
			}
			for i, name := range capability.Names {
				isLabelled, isFound := slices.Contains(label.Capabilities, name), slices.Contains(tools[at].Capabilities, name)
				byTool[i].add(isLabelled, isFound, 1)
				byServer[i].add(isLabelled, isFound, 1/float64(len(labels)))
				if *showsMisses && isLabelled != isFound {
					t.Logf("%s %s: %s is labelled %t", server, label.Tool, name, isLabelled)
				}
			}
		}
	}
	for i, name := range capability.Names {
		tools, servers := byTool[i], byServer[i]
		recall, precision := tools.both/tools.labelled, tools.both/tools.found
		t.Logf("%-17s recall %.0f%% (%.0f of %.0f), precision %.0f%% (of %.0f); with servers weighted equally %.0f%% and %.0f%%", name,
			100*recall, tools.both, tools.labelled, 100*precision, tools.found,
			100*servers.both/servers.labelled, 100*servers.both/servers.found)
		if tools.both == 0 || min(recall, precision) < 0.8 {
			t.Errorf("%s is under 80%%", name)
		}
	}
}
