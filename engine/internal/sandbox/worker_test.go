package sandbox

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/regohost"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == Argument {
		Serve()
	}
	m.Run()
}

const checks = `package main
deny contains input.servers[0].name if print("seen")
warn contains "never" if { all := numbers.range(1, 5000); all[_] + all[_] + all[_] < 0 }`

func newWorker(t *testing.T, module string) (*Worker, *strings.Builder) {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	code, log := Code{Rego: &regohost.Source{Modules: map[string]string{"x.rego": module}}}, &strings.Builder{}
	worker := &Worker{Program: program, Spare: &Spare{}, Code: code, Timeout: time.Minute, Log: log}
	t.Cleanup(worker.Close)
	return worker, log
}

func inventoryWith(server string) *Inventory {
	return &Inventory{JSON: fmt.Appendf(nil, `{"servers": [{"name": %q}]}`, server)}
}

func TestEachRunSeesItsOwnInventory(t *testing.T) {
	worker, log := newWorker(t, checks)
	for _, server := range []string{"a", "b"} {
		found, err := worker.Run(t.Context(), inventoryWith(server), Run{Key: "data.main.deny", Params: []byte("{}")})
		if string(found) != `[{"summary":"`+server+`"}]` {
			t.Errorf("got %s and %v", found, err)
		}
	}
	if log.String() != "x.rego:2: seen\nx.rego:2: seen\n" {
		t.Errorf("the log is %q", log)
	}
}

func TestAWorkerGoesOnAfterItsChildWasKilled(t *testing.T) {
	worker, _ := newWorker(t, checks)
	inventory := inventoryWith("a")
	worker.Timeout = time.Millisecond
	_, err := worker.Run(t.Context(), inventory, Run{Key: "data.main.warn", Params: []byte("{}")})
	if !strings.Contains(fmt.Sprint(err), "time limit of 1ms") {
		t.Errorf("got %v", err)
	}
	worker.Timeout = time.Minute
	found, err := worker.Run(t.Context(), inventory, Run{Key: "data.main.deny", Params: []byte("{}")})
	if string(found) != `[{"summary":"a"}]` {
		t.Errorf("got %s and %v", found, err)
	}
}

func TestCodeThatDoesNotCompileFailsEachTime(t *testing.T) {
	worker, _ := newWorker(t, "package main\ndeny contains")
	for range 2 {
		if _, err := worker.Describe(t.Context()); !strings.HasPrefix(fmt.Sprint(err), "x.rego:2: ") {
			t.Errorf("got %v", err)
		}
	}
}
