package main_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	cyclonedx "github.com/CycloneDX/cyclonedx-go"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

// cycloneDXSchema is the official one, as the module of CycloneDX's own library has it.
var cycloneDXSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go").Output()
	if err != nil {
		return nil, err
	}
	const address = "http://cyclonedx.org/schema/"
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	for _, name := range []string{"bom-1.6", "spdx", "jsf-0.82"} {
		files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(module)), "schema", name+".schema*.json"))
		if len(files) != 1 {
			return nil, fmt.Errorf("the schemas of %s are %q", name, files)
		}
		schema, err := jsonschema.FileLoader{}.Load("file:///" + strings.TrimPrefix(filepath.ToSlash(files[0]), "/"))
		if err == nil {
			err = compiler.AddResource(address+name+".schema.json", schema)
		}
		if err != nil {
			return nil, err
		}
	}
	return compiler.Compile(address + "bom-1.6.schema.json")
})

// checkCycloneDX also checks what a schema cannot: that each reference leads to exactly one entry.
func checkCycloneDX(t *testing.T, text string) {
	t.Helper()
	needProgram(t, "go")
	schema, err := cycloneDXSchema()
	if err != nil {
		t.Fatal(err)
	}
	instance, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err := schema.Validate(instance); err != nil {
		t.Fatal(err)
	}
	if err := cyclonedx.NewBOMDecoder(strings.NewReader(text), cyclonedx.BOMFileFormatJSON).Decode(new(cyclonedx.BOM)); err != nil {
		t.Fatal(err)
	}
	entries := map[string]int{}
	const declared = `[metadata.component.bom-ref,components.#.bom-ref,services.#.bom-ref,vulnerabilities.#.bom-ref]`
	const used = `[dependencies.#.ref,dependencies.#.dependsOn,` +
		`compositions.#.assemblies,compositions.#.dependencies,vulnerabilities.#.affects.#.ref]`
	refs := func(path string) []gjson.Result { return gjson.Get(text, path+`|@flatten:{"deep":true}`).Array() }
	for _, ref := range refs(declared) {
		entries[ref.Str]++
	}
	for _, ref := range append(refs(declared), refs(used)...) {
		if entries[ref.Str] != 1 {
			t.Errorf("%d entries have the reference %s", entries[ref.Str], ref.Raw)
		}
	}
	if len(entries) < 2 || len(refs(used)) == 0 {
		t.Errorf("the bill is empty: %s", text)
	}
}

// readCSV also reads it as a spreadsheet whose separator is a semicolon would, and finds no formula either way.
func readCSV(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	formula := regexp.MustCompile(`^[\pZ\s"]*[-=+@＝＋－＠]`)
	cells := slices.Concat(slices.Concat(records...), regexp.MustCompile("[;\n]").Split(text, -1))
	if slices.ContainsFunc(cells, formula.MatchString) {
		t.Errorf("%q is a formula", cells[slices.IndexFunc(cells, formula.MatchString)])
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// exportSetup has servers of each kind, none of which is started, a skill, and a waiver.
func exportSetup(t *testing.T) (folder string, args []string) {
	t.Helper()
	folder = t.TempDir()
	writeJSON(t, filepath.Join(folder, "mcp.json"), object{"mcpServers": object{
		"=notes": object{"command": "npx", "args": []string{"-y", "@acme/notes"}},
		"again":  object{"command": "npx", "args": []string{"-y", "@acme/notes"}},
		"pinned": object{"command": "uvx", "args": []string{"Acme_Wiki==1.2.0"}},
		"image":  object{"command": "docker", "args": []string{"run", "-i", "ghcr.io/acme/db@sha256:" + strings.Repeat("ab", 32)}},
		"remote": object{"url": "https://me:hunter2pass@mcp.example.com:8443/a b/mcp?team=blue#top"},
		"varied": object{"url": "https://${HOST}/mcp"},
	}})
	if err := os.Mkdir(filepath.Join(folder, "tidy"), 0o755); err != nil {
		t.Fatal(err)
	}
	writeText(t, filepath.Join(folder, "tidy", "SKILL.md"),
		"---\nname: tidy\ndescription: Tidies a folder. Use it when asked to clean up.\n---\nSort the files.\n")
	writeText(t, filepath.Join(folder, "waiver.toml"),
		"[[waiver]]\ncheck = 'L01'\nserver = 'again'\nreason = 'a;=1'\nexpires = 2099-01-01\n")
	return folder, []string{"--no-connect", "--config", "mcp.json", "./tidy"}
}

func TestExportsOfAScan(t *testing.T) {
	t.Parallel()
	folder, sources := exportSetup(t)
	args := append([]string{"scan", "--settings", "waiver.toml", "--only-check", "L01"}, sources...)
	mustRun(t, folder, append(args, "-o", "r.csv", "-o", "r.cdx.json")...)
	bill := readText(t, filepath.Join(folder, "r.cdx.json"))
	if again := mustRun(t, folder, append(args, "--format", "cyclonedx")...); again != bill {
		t.Error("two runs differ")
	}
	checkCycloneDX(t, bill)
	refOf := func(name string) string { return gjson.Get(bill, `components.#(name=="`+name+`").bom-ref`).Raw }
	for path, want := range map[string]string{
		`components.#.purl|#`:                                     `3`,
		`components.#(name=="acme-wiki").purl`:                    `"pkg:pypi/acme-wiki@1.2.0"`,
		`components.#(type=="container").hashes.0.content`:        `"` + strings.Repeat("ab", 32) + `"`,
		`components.#(name=="tidy").hashes.0.alg`:                 `"SHA-256"`,
		`services.#.[name,endpoints]`:                             `[["remote",["https://mcp.example.com:8443/a%20b/mcp"]],["varied"]]`,
		`dependencies.#(ref==` + refOf("again") + `).dependsOn.0`: refOf("@acme/notes"),
		`vulnerabilities.#(analysis)#.[id,analysis.detail,affects.0.ref]`: `[["L01","Waived until 2099-01-01: a;=1",` +
			refOf("again") + `]]`,
		`compositions.#(aggregate=="incomplete").assemblies.#`: `6`,
	} {
		if got := gjson.Get(bill, path+"|@ugly").Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	table := readText(t, filepath.Join(folder, "r.csv"))
	var got []string
	for _, row := range readCSV(t, table) {
		if row["kind"] != "check" {
			cells := fmt.Sprintln(row["kind"], row["status"], row["server"], row["artifact"], row["findings"], row["waiver_reason"])
			got = append(got, strings.Join(strings.Fields(cells), " "))
		}
	}
	want := []string{
		"artifact read tidy 0", "finding open '=notes", "finding waived again a;'=1", "inventory no_gate 1",
		"server not_measured '=notes 1", "server not_measured again 0", "server not_measured image 0",
		"server not_measured pinned 0", "server not_measured remote 0", "server not_measured varied 0",
	}
	if slices.Sort(got); !slices.Equal(got, want) || strings.Contains(table+bill, "hunter2") {
		t.Errorf("%q\n%s", got, table)
	}
}

func TestExportsOfAFleet(t *testing.T) {
	t.Parallel()
	const machines = 60
	folder, sources := exportSetup(t)
	inventory, fleet := mustRun(t, folder, append([]string{"inventory", "--label", "machine=NAME"}, sources...)...), t.TempDir()
	for i := range machines {
		writeText(t, filepath.Join(fleet, fmt.Sprint(i, ".json")), strings.Replace(inventory, `"NAME"`, fmt.Sprintf(`"pc-%d"`, i), 1))
	}
	writeText(t, filepath.Join(fleet, "broken.json"), "{")
	writeText(t, filepath.Join(fleet, "empty.json"), `{"inventory_version": 1, "servers": []}`)
	// An earlier release wrote this one, or another program.
	writeJSON(t, filepath.Join(fleet, "odd.json"), object{
		"inventory_version": 1, "artifacts": []object{{"kind": "skill", "hash": "none"}},
		"config_errors": []object{{"file": "x", "error": "-bad"}},
		"servers": []object{
			{"name": "old", "transport": "stdio", "status": "failed", "config": object{
				"package": "old", "version": strings.Repeat("\x01", 2000),
			}},
			{"name": "key", "transport": "http", "status": "failed", "config": object{
				"url": "https://u:hunter2#x@h.example/s/Zk3pQ9vLx2Rt7WbN4cYh8JmD/mcp;id=hunter2?k=hunter2",
			}},
		},
	})
	cmd := command(t, "scan", "--inventory", fleet, "--only-check", "L01",
		"--format", "csv", "--format", "csv=r.csv", "-o", "r.cdx.json", "--format", "cyclonedx")
	cmd.Dir = folder
	table, err := cmd.Output()
	if exitCodeOf(err) != 4 || string(table) != readText(t, filepath.Join(folder, "r.csv")) {
		t.Fatalf("%v\n%s", err, table)
	}
	counts := map[string]int{}
	for _, row := range readCSV(t, string(table)) {
		counts[row["kind"]+" "+row["status"]]++
		if row["kind"] == "finding" && row["server"] == "again" &&
			row["labels"] == "machine=pc-"+strings.TrimSuffix(filepath.Base(row["inventory"]), ".json") {
			counts["again"]++
		}
	}
	if counts["again"] != machines || counts["inventory not_read"] != 1 || counts["inventory no_gate"] < machines+1 ||
		counts["config not_read"] != 1 {
		t.Error(counts)
	}
	bill := readText(t, filepath.Join(folder, "r.cdx.json"))
	checkCycloneDX(t, bill)
	const facts = `[components.#(name=="@acme/notes")#.properties.#(name=="mcp-checkup:inventories").value,` +
		`compositions.0.assemblies.#(=="setup"),services.#]`
	if got := gjson.Get(bill, facts+"|@ugly").Raw; got != `[["60"],"setup",3]` || regexp.MustCompile("hunter2|Zk3pQ9").MatchString(bill) {
		t.Errorf("%s\n%.3000s", got, gjson.Get(bill, "services"))
	}
}

func TestExportsOfADiff(t *testing.T) {
	t.Parallel()
	const machines = 30
	before, after := t.TempDir(), t.TempDir()
	write := func(folder, machine, name string) {
		writeJSON(t, filepath.Join(folder, machine+".json"), object{
			"inventory_version": 1, "labels": object{"machine": machine}, "servers": []object{
				{"name": name, "transport": "stdio", "status": "ok", "config": object{
					"command": "npx", "args": []string{name}, "package": name,
				}},
			},
		})
	}
	for i := range machines {
		write(before, fmt.Sprint(i), "notes")
		write(after, fmt.Sprint(i), "=wiki")
	}
	write(before, "same", "notes")
	write(after, "same", "notes")
	write(before, "gone", "lost")
	write(after, "fresh", "notes")
	folder, counts := t.TempDir(), map[string]int{}
	mustRun(t, folder, "diff", before, after, "--only-check", "L01", "-o", "r.csv", "-o", "r.cdx.json")
	for _, row := range readCSV(t, readText(t, filepath.Join(folder, "r.csv"))) {
		counts[strings.TrimSpace(row["kind"]+" "+row["status"]+" "+row["server"])]++
	}
	for row, want := range map[string]int{
		"inventory no_gate": machines + 2, "change added '=wiki": machines, "change removed notes": machines,
		"finding open '=wiki":    machines,
		"finding resolved notes": machines, "finding open notes": 1, "change new_machine": 1, "change stopped_reporting": 1,
	} {
		if counts[row] != want {
			t.Errorf("want %d of %s: %v", want, row, counts)
		}
	}
	bill := readText(t, filepath.Join(folder, "r.cdx.json"))
	checkCycloneDX(t, bill)
	if got := gjson.Get(bill, `components.#(type=="application")#.name`).Raw; got != `["=wiki","notes"]` {
		t.Error(got)
	}
}

func TestACSVReplacesNothingThatItIsMadeFrom(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "pack"), os.DirFS(filepath.Join(repository, "testdata/demo/policy"))); err != nil {
		t.Fatal(err)
	}
	dump := filepath.Join(repository, "testdata/demo/weather.json")
	writeText(t, filepath.Join(folder, "a.json"), mustRun(t, folder, "inventory", "--tools-json", dump))
	writeText(t, filepath.Join(folder, "pack/names.csv"), "name\nweather\n")
	for _, args := range [][]string{
		{"--inventory", "a.json", "a.json"}, {"--inventory", "a.json", "pack/names.csv"}, {"--tools-json", dump, "pack/names.csv"},
	} {
		file := filepath.Join(folder, args[2])
		before, cmd := readText(t, file), command(t, "scan", "--policy", "pack", args[0], args[1], "--format", "csv="+args[2])
		cmd.Dir = folder
		output, err := cmd.CombinedOutput()
		drafts, _ := filepath.Glob(filepath.Join(filepath.Dir(file), ".*.tmp"))
		if exitCodeOf(err) != 4 || !strings.Contains(string(output), "the report is made from it") ||
			readText(t, file) != before || drafts != nil {
			t.Errorf("%q: %v, %q\n%s", args, err, drafts, output)
		}
	}
}
