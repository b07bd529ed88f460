package trim_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

func decode(t *testing.T, definition []byte) (tool object) {
	t.Helper()
	if err := json.Unmarshal(definition, &tool); err != nil {
		t.Fatal(err)
	}
	return tool
}

func compile(schema any) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	// The drafts leave it open whether a format is checked, and this library would do so for the old ones alone.
	for _, format := range []string{"date", "date-time", "uri", "email", "uuid", "duration", "time"} {
		compiler.RegisterFormat(&jsonschema.Format{Name: format, Validate: func(any) error { return nil }})
	}
	if err := compiler.AddResource("mem:///tool", schema); err != nil {
		return nil, err
	}
	return compiler.Compile("mem:///tool")
}

// checkSafety holds every level to the rules, and returns how many of the values the original schema accepts.
func checkSafety(t *testing.T, definition []byte, values []any) (accepted int) {
	t.Helper()
	before := decode(t, definition)
	original, invalid := compile(before["inputSchema"])
	for _, name := range trim.Levels() {
		level := trim.Level(name)
		trimmed := trim.Tool(definition, level)
		fail := func(fault any) { t.Fatalf("%s: %v\nbefore %s\nafter  %s", level, fault, definition, trimmed) }
		if len(trimmed) > len(definition) || !bytes.Equal(trimmed, trim.Tool(definition, level)) {
			fail("it is larger, or not stable")
		}
		after := decode(t, trimmed)
		if lost := findLoss(before, after, level, "tool"); lost != "" {
			fail(lost)
		}
		if invalid != nil {
			continue
		}
		smaller, err := compile(after["inputSchema"])
		if err != nil {
			fail(err)
		}
		accepted = 0
		for _, value := range values {
			was, is := original.Validate(value) == nil, smaller.Validate(value) == nil
			if was {
				accepted++
			}
			if was && !is || level == trim.Full && was != is {
				fail(fmt.Sprintf("the verdict on %#v has changed", value))
			}
		}
	}
	return accepted
}

// findLoss says what is gone, new or changed against the rules. kind is what the two values are: a tool, a schema or names.
func findLoss(before, after any, level trim.Level, kind string) string {
	was, isObject := before.(object)
	is, _ := after.(object)
	if list, isList := before.([]any); isList && kind == "schema" && len(list) == len(after.([]any)) {
		was, is, isObject, kind = object{}, object{}, true, "names"
		for i := range list {
			was[fmt.Sprint(i)], is[fmt.Sprint(i)] = list[i], after.([]any)[i]
		}
	}
	if !isObject || kind == "data" {
		return map[bool]string{false: " has changed"}[reflect.DeepEqual(before, after)]
	}
	for key := range is {
		if _, existed := was[key]; !existed {
			return "/" + key + " is new"
		}
	}
	for key, value := range was {
		kept, isKept := is[key]
		prose, isProse := value.(string)
		switch mayGo := mayGo(kind, key, level); {
		case !isKept && mayGo:
		case !isKept:
			return "/" + key + " is gone"
		case isProse && key == "description" && mayGo && strings.HasPrefix(strings.TrimSpace(prose), kept.(string)):
		case isProse && key == "description" && level == trim.Essential && kind != "names" && isSubsequence(kept.(string), prose):
		default:
			if lost := findLoss(value, kept, level, kindBelow(kind, key)); lost != "" {
				return "/" + key + lost
			}
		}
	}
	return ""
}

// isSubsequence takes no heed of white space.
func isSubsequence(part, whole string) bool {
	part = strings.Join(strings.Fields(part), "")
	for _, r := range whole {
		part = strings.TrimPrefix(part, string(r))
	}
	return part == ""
}

func mayGo(kind, key string, level trim.Level) bool {
	switch kind {
	case "tool":
		return key == "description" && (level == trim.FirstSentence || level == trim.None)
	case "schema":
		if level == trim.Essential && (key == "default" || key == "propertyNames") {
			return key == "propertyNames"
		}
		return slices.Contains([]string{"$schema", "$comment", "$defs", "definitions", "title", "additionalProperties"}, key) ||
			level != trim.Full &&
				slices.Contains([]string{"description", "default", "examples", "example", "pattern", "minimum", "maximum"}, key)
	}
	return kind == "definitions"
}

func kindBelow(kind, key string) string {
	switch {
	case kind == "names" || kind == "definitions" || kind == "tool" && key == "inputSchema":
		return "schema"
	case kind == "tool" || slices.Contains([]string{"enum", "const", "default", "examples", "required", "type"}, key):
		return "data"
	case key == "$defs" || key == "definitions":
		return "definitions"
	case slices.Contains([]string{"properties", "patternProperties", "dependencies", "dependentSchemas"}, key):
		return "names"
	}
	return "schema"
}

func TestGeneratedSchemasAreTrimmedSafely(t *testing.T) {
	const schemas, valuesEach = 1500, 40
	g, accepted := generator{rand.New(rand.NewPCG(1, 2))}, 0
	for range schemas {
		definition, _ := json.Marshal(object{
			"name": "title", "description": g.prose(), "inputSchema": g.root(), "outputSchema": g.schema(1),
			"annotations": object{"title": g.prose()},
		})
		values := make([]any, valuesEach)
		for i := range values {
			values[i] = g.value(3)
		}
		accepted += checkSafety(t, definition, values)
	}
	if t.Log(accepted, "values were valid"); accepted < schemas*valuesEach/5 {
		t.Errorf("only %d values were valid, which proves little", accepted)
	}
}

func readDumps(t *testing.T, files ...string) (sources []engine.Source) {
	t.Helper()
	for _, file := range files {
		source, err := engine.ReadDump(file)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, source)
	}
	return sources
}

func TestRealSchemasAreTrimmedSafely(t *testing.T) {
	corpus.Each(t, testRealSchemasAreTrimmedSafely)
}

func testRealSchemasAreTrimmedSafely(t *testing.T, from corpus.Corpus) {
	g, tried, accepted := generator{rand.New(rand.NewPCG(3, 4))}, 0, 0
	for _, source := range readDumps(t, from.Servers(t)...) {
		for _, definition := range source.Surface.Tools {
			values, schema := make([]any, 20), decode(t, definition)["inputSchema"]
			for i := range values {
				values[i] = g.valueFor(schema, 5)
			}
			tried, accepted = tried+len(values), accepted+checkSafety(t, definition, values)
		}
	}
	if t.Log(accepted, "of", tried, "values were valid"); accepted < tried/2 {
		t.Errorf("only %d of %d values were valid, which proves little", accepted, tried)
	}
}

func TestSavings(t *testing.T) {
	corpus.Each(t, func(t *testing.T, from corpus.Corpus) {
		ours := map[trim.Level]float64{trim.Full: 5, trim.Essential: 7, trim.FirstSentence: 40, trim.ToolOnly: 15, trim.None: 60}
		shared := map[trim.Level]float64{trim.Full: 5, trim.Essential: 7, trim.FirstSentence: 40, trim.ToolOnly: 32, trim.None: 60}
		checkSavings(t, corpus.Pick(from, ours, shared), from.Servers(t)...)
		if !from.IsOurs {
			checkSavings(t, map[trim.Level]float64{trim.FirstSentence: 32.2}, from.Path("drift/everything-2026.7.4.json"))
		}
	})
}

func checkSavings(t *testing.T, targets map[trim.Level]float64, files ...string) {
	t.Helper()
	for level, target := range targets {
		median, total := savings(readDumps(t, files...), level)
		if t.Logf("%d servers at %s: the median server %.1f%%, in all %.1f%%", len(files), level, median, total); total < target {
			t.Errorf("want %.1f%% in all", target)
		}
		if level == trim.Essential && median < 8 {
			t.Error("want 8% of the median server")
		}
	}
}
