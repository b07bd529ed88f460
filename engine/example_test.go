package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/mcp-checkup/mcp-checkup/engine"
)

func Example() {
	engine.Init() // first in main: third-party checks run in a second copy of this program
	ctx := context.Background()
	checks, err := engine.Load(ctx, engine.Options{Policies: []string{"../testdata/demo/policy"}})
	if err != nil {
		log.Panic(err)
	}
	defer checks.Close()
	source, err := engine.ReadDump("../testdata/demo/files.json")
	if err != nil {
		log.Panic(err)
	}
	result, err := checks.Evaluate(ctx, engine.NewInventory([]engine.Source{source}, nil))
	for _, finding := range result.Findings {
		fmt.Println(finding.Severity, finding.Check, finding.Tool)
	}
	fmt.Println("failed checks:", err)
	// Output:
	// high ACME01 delete_file
	// failed checks: <nil>
}

func ExampleEngine_Tune() {
	ctx := context.Background()
	checks, err := engine.Load(ctx, engine.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer checks.Close()
	if err := checks.Tune("W04", engine.Tuning{Severity: "high", Params: map[string]any{"max_tools": 1}}); err != nil {
		log.Panic(err)
	}
	surface := &engine.Surface{Tools: []json.RawMessage{[]byte(`{"name": "a"}`), []byte(`{"name": "b"}`)}}
	result, err := checks.Evaluate(ctx, engine.NewInventory([]engine.Source{{Name: "mine", Surface: surface}}, nil))
	fmt.Println(result.Findings[0].Severity, result.Findings[0].Summary, err)
	// Output: high 2 tools (limit 1) cost 24 tokens in each request <nil>
}
