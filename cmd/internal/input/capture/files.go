// Package capture reads mcp-xray's lists of phases and calls, and joins phases into one surface.
package capture

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Call is one that the user has listed.
type Call struct {
	Tool string      `json:"tool"`
	Args sdk.RawJSON `json:"args"`
}

// Step is a phase of a live server, and the calls that lead into it from the one before.
type Step struct {
	Name    string `json:"name"`
	Advance []Call `json:"advance"`
}

// Plan lists the only calls that are made.
type Plan struct {
	Steps []Step
	// Calls are made after the last step, to measure their results.
	Calls []Call
}

// Requests counts the calls and the listings that follow them.
func (p Plan) Requests() int {
	count := len(p.Calls) + len(p.Steps)
	for _, step := range p.Steps {
		count += len(step.Advance)
	}
	return count
}

// decode refuses an unknown key inside an entry, since a call with a misspelt "args" would be made without them.
func decode(path, key, shape string, into any) error {
	data, err := configfile.ReadYAMLOrJSON(path)
	if err != nil {
		return err
	}
	var file map[string]jsontext.Value
	if json.Unmarshal(data, &file) != nil || len(file[key]) == 0 {
		return &textfile.Error{Path: path, Err: fmt.Errorf("it needs %q once, at the top; write it as %s", key, shape)}
	}
	if err = json.Unmarshal(file[key], into, json.RejectUnknownMembers(true)); err == nil {
		return nil
	}
	fault := "/" + key + " is malformed"
	if placed, ok := errors.AsType[*json.SemanticError](err); ok {
		fault = fmt.Sprintf("/%s%.100s is an unknown key, or has the wrong type", key, placed.JSONPointer)
	}
	return &textfile.Error{Path: path, Err: fmt.Errorf("%s; write it as %s", fault, shape)}
}

func checkCalls(path string, calls []Call) error {
	for i, call := range calls {
		if len(call.Args) == 0 || string(call.Args) == "null" {
			calls[i].Args = sdk.RawJSON("{}")
		}
		if call.Tool == "" || calls[i].Args[0] != '{' {
			fault := fmt.Errorf("call %d of a list is incomplete; write it as {tool: NAME, args: {KEY: VALUE}}", i+1)
			return &textfile.Error{Path: path, Err: fault}
		}
	}
	return nil
}

// ReadCalls reads a call manifest.
func ReadCalls(path string) (calls []Call, err error) {
	if err := decode(path, "calls", "calls: [{tool: NAME, args: {...}}]", &calls); err != nil {
		return nil, err
	}
	return calls, checkCalls(path, calls)
}

// ReadSteps reads a capture file.
func ReadSteps(path string) (steps []Step, err error) {
	if err := decode(path, "phases", "phases: [{name: NAME, advance: [{tool: NAME, args: {...}}]}]", &steps); err != nil {
		return nil, err
	}
	if len(steps) == 0 {
		return nil, &textfile.Error{Path: path, Err: errors.New("it lists no phase; add one, such as {name: start}")}
	}
	isTaken := map[string]bool{"": true}
	for i, step := range steps {
		if isTaken[step.Name] {
			fault := fmt.Errorf("phase %d has no name, or that of another; give it one of its own", i+1)
			return nil, &textfile.Error{Path: path, Err: fault}
		}
		isTaken[step.Name] = true
		if err := checkCalls(path, step.Advance); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// phaseFiles keeps the order of the file.
type phaseFiles [][2]string

func (p *phaseFiles) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return errors.New("not an object")
	}
	for decoder.PeekKind() != '}' {
		var entry [2]string
		if err := errors.Join(json.UnmarshalDecode(decoder, &entry[0]), json.UnmarshalDecode(decoder, &entry[1])); err != nil {
			return err
		}
		*p = append(*p, entry)
	}
	_, err := decoder.ReadToken()
	return err
}

// ReadPhases reads a phases file and its dumps. The source is named by the dumps, else after the file.
func ReadPhases(path string) (source engine.Source, phases []Phase, err error) {
	var files phaseFiles
	if err := decode(path, "phases", "phases: {NAME: DUMP.json}", &files); err != nil {
		return source, nil, err
	}
	if len(files) == 0 || slices.ContainsFunc(files, func(entry [2]string) bool { return entry[0] == "" || entry[1] == "" }) {
		fault := errors.New("it needs at least one phase, each with a name and a dump; write it as phases: {NAME: DUMP.json}")
		return source, nil, &textfile.Error{Path: path, Err: fault}
	}
	for i, entry := range files {
		file := entry[1]
		if !filepath.IsAbs(file) {
			file = filepath.Join(filepath.Dir(path), file)
		}
		dump, err := engine.ReadDump(file)
		if err != nil {
			return source, nil, fmt.Errorf("%s: phase %q: %w", path, entry[0], err)
		}
		if phases = append(phases, Phase{entry[0], dump.Surface}); i > 0 {
			source.Warnings = append(source.Warnings, dump.Warnings...)
		} else if source = dump; dump.Name == stem(file) {
			source.Name = stem(path)
		}
	}
	source.Config.File, source.Config.Names = path, []string{source.Name}
	return source, phases, nil
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
