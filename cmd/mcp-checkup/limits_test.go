package main_test

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// The caps are many times what a run needs, and a fraction of what one needs that is not linear.
const (
	capSeconds = 30
	capMB      = 700
)

func mustStaySmall(t *testing.T, run spent) {
	t.Helper()
	if run.peakMB > capMB {
		t.Errorf("it needed %d MB", run.peakMB)
	}
}

func mustRefuse(t *testing.T, cmd *exec.Cmd, limit string) {
	t.Helper()
	run := runCapped(t, cmd, capSeconds)
	// A proxy refuses in its reply, and a report wraps its lines.
	if run.code <= 0 && cmd.Stdin == nil || !strings.Contains(strings.Join(strings.Fields(run.output), " "), limit) {
		t.Errorf("exit code %d after %v of CPU time, and no refusal for %q: %.600s", run.code, run.cpu, limit, run.output)
	}
	mustStaySmall(t, run)
}

// Each shape meets a part of the uses here, and all of them in BenchmarkLimits.
func TestLimitsLeaveRoomForLargeSurfaces(t *testing.T) {
	t.Parallel()
	for i, shape := range shapes {
		for j, use := range uses {
			if j != i%len(uses) && !slices.Contains(shape.hardFor, use.name) {
				continue
			}
			t.Run(shape.name+"/"+use.name, func(t *testing.T) {
				t.Parallel()
				mustStaySmall(t, mustPass(t, use.prepare(t, dumpOf(t, shape.dump(shape.testSize))), capSeconds))
			})
		}
	}
}

func TestLimitsHoldInUTF16(t *testing.T) {
	t.Parallel()
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		dump := dumpOf(t, word("a漢👩\u0301")(200_000))
		saved, _ := binary.Append(nil, order, utf16.Encode([]rune("\ufeff"+readText(t, dump))))
		want := mustPass(t, command(t, "weigh", "--tools-json", dump), capSeconds)
		got := mustPass(t, command(t, "weigh", "--tools-json", writeText(t, dump, string(saved))), capSeconds)
		if mustStaySmall(t, got); got.output != want.output {
			t.Errorf("%v gives\n%.600s\nand UTF-8\n%.600s", order, got.output, want.output)
		}
	}
}

func nested(levels int, wrap func(inner any) any) (value any) {
	value = object{}
	for range levels - 1 {
		value = wrap(value)
	}
	return value
}

func schemaOfDepth(levels int) object {
	return withSchema(nested(levels, func(inner any) any { return object{"properties": object{"p": inner}} }).(object))
}

func TestLimitsOfASurface(t *testing.T) {
	t.Parallel()
	for limit, surface := range map[string]object{
		"limit of 50000":      {"tools": series(50_001, func(i int) object { return object{"name": ownName(i)} })},
		"limit of 128 levels": schemaOfDepth(129),
		"limit of 512 levels": withSchema(object{"default": nested(512, func(inner any) any { return []any{inner} })}),
		"limit of 1024":       {"tools": []object{tool(filled("a", 200_000), strings.Repeat(honestText, 100), object{})}},
	} {
		dump := dumpOf(t, surface)
		for _, use := range uses {
			// These four scan beside a second server, which is still measured.
			if cmd := use.prepare; !slices.Contains([]string{"scan", "formats", "baseline", "policy"}, use.name) {
				t.Run(limit+"/"+use.name, func(t *testing.T) { mustRefuse(t, cmd(t, dump), limit) })
			}
		}
		t.Run(limit+"/scan", func(t *testing.T) {
			run := mustPass(t, scanning("--json")(t, dump), capSeconds)
			if !strings.Contains(run.output, limit) || !strings.Contains(run.output, "send_email") {
				t.Errorf("the server does not fail alone: %.600s", run.output)
			}
		})
	}
	mustPass(t, command(t, "analyze", dumpOf(t, schemaOfDepth(128))), capSeconds)
}

// Each of these is small for what it would take to hold.
func TestLimitsOfManyTinyParts(t *testing.T) {
	t.Parallel()
	zeros := filled("0,", 11<<20) + "0"
	hidden := series(250_001, func(int) string { return "\u200b" })
	for _, c := range []struct {
		limit, dump string
		isServed    bool
	}{
		{"limit of 50000", `{"tools": [` + zeros + `]}`, true},
		{"limit of 5000000 JSON values", `{"tools": [{"name": "t", "inputSchema": {"enum": [` + zeros + `]}}]}`, true},
		{"limit of 1000000 commas", `{"tools": [` + zeros + `,]}`, false},
		{"limit of 250000 passages", readText(t, dumpOf(t, withSchema(object{"enum": hidden}))), false},
	} {
		t.Run(c.limit, func(t *testing.T) {
			dump := writeText(t, filepath.Join(t.TempDir(), "big.json"), c.dump)
			if mustRefuse(t, command(t, "scan", "--tools-json", dump), c.limit); c.isServed {
				mustRefuse(t, command(t, "weigh", "--timeout", "120", "fixture "+dump), c.limit)
			}
		})
	}
}

func TestLimitsOfALongLineOfTinyParts(t *testing.T) {
	t.Parallel()
	needProgram(t, "cat")
	zeros := "[" + filled("0,", 11<<20) + "0]"
	line := writeText(t, filepath.Join(t.TempDir(), "line"), zeros+"\n")
	mustRefuse(t, command(t, "weigh", "--timeout", "120", "cat "+line+" -"), "limit of 50000 messages")

	dump := writeText(t, line, `{"tools": [{"name": "t", "inputSchema": {"enum": `+zeros+`}}]}`)
	mustStaySmall(t, mustPass(t, askingForTools(command(t, "serve", "--timeout", "120", "--wrap", "fixture "+dump)), capSeconds))
}

func TestLimitOfAList(t *testing.T) {
	t.Parallel()
	mustRefuse(t, command(t, "weigh", "--timeout", "300", "fixture -faults heavy-pages"), "limit of 256 MiB")
}

func TestLimitOfABaselineHoldsWhenItIsWritten(t *testing.T) {
	t.Parallel()
	var indented any = make([]int, 70_000)
	for range 480 {
		indented = []any{indented}
	}
	cmd := command(t, "scan", "--write-baseline=pins.json", "--tools-json", dumpOf(t, withSchema(object{"default": indented})))
	if run := runCapped(t, cmd, capSeconds); run.code != 4 || !strings.Contains(run.output, "limit of 64 MiB") {
		t.Errorf("exit code %d: %.600s", run.code, run.output)
	}
	if _, err := os.Stat(filepath.Join(cmd.Dir, "pins.json")); err == nil {
		t.Error("it wrote a baseline that it cannot read")
	}
}

func TestLimitOfAFile(t *testing.T) {
	t.Parallel()
	path := writeText(t, filepath.Join(t.TempDir(), "big.json"), "")
	if err := os.Truncate(path, 1<<30); err != nil {
		t.Fatal(err)
	}
	small := dumpOf(t, withSchema(object{}))
	for _, args := range [][]string{
		{"scan", "--tools-json"}, {"scan", "--config"}, {"scan", "--inventory"}, {"scorecard"}, {"serve", "--gateway"},
		{"analyze", "--phases"},
		{"scan", "--tools-json", small, "--baseline"}, {"scan", "--tools-json", small, "--settings"},
		{"scan", "--tools-json", small, "--prices"},
	} {
		t.Run(args[len(args)-1], func(t *testing.T) { mustRefuse(t, command(t, append(args, path)...), "limit of 64 MiB") })
	}
}

// listening starts the fixture on loopback until the test ends, and returns its URL.
func listening(t *testing.T, args ...string) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), filepath.Join(binaries, "fixture"), args...)
	stdout, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("the fixture does not start: ", err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	address, _ := bufio.NewReader(stdout).ReadString('\n')
	return strings.TrimSpace(address)
}

func TestLimitsOfAServerThatNeverEnds(t *testing.T) {
	t.Parallel()
	dump := dumpOf(t, withSchema(object{}))
	for _, c := range []struct{ fault, listen, timeout, limit string }{
		{"endless-line", "", "120", "limit of 64 MiB"},
		{"endless-line", "json", "120", "limit of 64 MiB"},
		{"endless-line", "events", "120", "limit of 64 MiB"},
		{"endless-pages", "", "120", "limit of 1000 pages"},
		{"drip", "json", "1", "timeout"},
		{"drip", "events", "1", "timeout"},
	} {
		line := []string{"fixture", "-faults", c.fault, dump}
		server, entry := strings.Join(line, " "), ""
		if c.listen != "" {
			server = listening(t, "-faults", c.fault, "-listen", c.listen, dump)
			entry = fmt.Sprintf("[[servers]]\nname = 'big'\nurl = %q\n", server)
		}
		name := c.fault + "/" + c.listen
		t.Run(name+"/weigh", func(t *testing.T) { mustRefuse(t, command(t, "weigh", "--timeout", c.timeout, server), c.limit) })
		t.Run(name+"/wrap", func(t *testing.T) { mustRefuse(t, wrapping(t, c.timeout, server), c.limit) })
		if c.fault == "drip" { // a gateway gives a start two minutes, and serves meanwhile
			continue
		}
		t.Run(name+"/gateway", func(t *testing.T) {
			cmd := throughGateway(t, line...)
			if entry != "" {
				cmd = askingForTools(gatewayOf(t, entry, nil))
			}
			mustRefuse(t, cmd, c.limit)
		})
	}
}

func TestLimitsKeepAFloodOnStderrOutOfMemory(t *testing.T) {
	t.Parallel()
	line := []string{"fixture", "-faults", "stderr-flood", dumpOf(t, withSchema(object{}))}
	server := strings.Join(line, " ")
	for _, cmd := range []*exec.Cmd{
		command(t, "weigh", "--timeout", "120", server), wrapping(t, "120", server), throughGateway(t, line...),
	} {
		if run := mustPass(t, cmd, capSeconds); run.peakMB > 200 {
			t.Errorf("%s needed %d MB for a flood of 256", cmd.Args, run.peakMB)
		} else if cmd.Stdin != nil && (!strings.Contains(run.output, "limit of 1 MiB") ||
			!strings.Contains(run.output, "the flood is over")) {
			t.Errorf("%s does not pass on what follows the flood: %.600s", cmd.Args, run.output)
		}
	}
}

// aliasBombs stand for a billion values, a billion merged keys, and a gigabyte of text.
func aliasBombs() map[string]string {
	lists, merges := "l0: &l0 [x]\n", "l0: &l0 {k: x}\n"
	for i := range 9 {
		ten := strings.Repeat(fmt.Sprintf("*l%d, ", i), 10)
		lists += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i+1, ten)
		merges += fmt.Sprintf("l%d: &l%[1]d {<<: [%s]}\n", i+1, ten)
	}
	return map[string]string{
		"lists": lists, "merges": merges, "text": "a: &a " + filled("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 1000) + "]\n",
	}
}

func TestLimitOfYAMLAliases(t *testing.T) {
	t.Parallel()
	dump := dumpOf(t, withSchema(object{}))
	const check = "package acme\n\nfindings contains {\"summary\": \"x\"} if false\n"
	for kind, bomb := range aliasBombs() {
		folder := t.TempDir()
		file := writeText(t, filepath.Join(folder, "data/data.yaml"), bomb)
		metadata := "# METADATA\n# title: T\n# custom:\n#   id: ACME01\n#   severity: low\n"
		writeText(t, filepath.Join(folder, "data/check.rego"), metadata+check)
		params := "#   params:\n#     " + strings.ReplaceAll(strings.TrimSpace(bomb), "\n", "\n#     ") + "\n"
		for name, args := range map[string][]string{
			"config":  {"scan", "--config", file},
			"phases":  {"analyze", "--phases", file},
			"capture": {"analyze", "--stdio", "fixture " + dump, "--capture", file},
			"calls":   {"analyze", "--stdio", "fixture " + dump, "--call-manifest", file},
			"queries": {"validate", "--before", dump, "--after", dump, "--queries", file},
			"data":    {"scan", "--tools-json", dump, "--policy", filepath.Dir(file)},
			"metadata": {
				"scan", "--tools-json", dump, "--policy", writeText(t, filepath.Join(folder, "check.rego"), metadata+params+check),
			},
		} {
			limit := "alias"
			if kind == "text" && args[len(args)-2] == "--policy" { // OPA reads these, in the sandbox
				limit = "memory limit of 512 MiB"
			}
			t.Run(kind+"/"+name, func(t *testing.T) { mustRefuse(t, command(t, args...), limit) })
		}
	}
}
