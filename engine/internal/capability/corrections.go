package capability

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"go.yaml.in/yaml/v3"
)

// Correction is a pack's statement about what some tools can do.
type Correction struct {
	Server, Tool string
	Add, Remove  []string

	server, tool *glob.Pattern
}

const correctionForm = `write a list of entries such as {server: crm, tool: "export_*", add: [sends_out], remove: [writes]}`

// ParseCorrections reads a pack's file of corrections.
func ParseCorrections(source []byte) ([]Correction, error) {
	var corrections []Correction
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(&corrections); err != nil && !errors.Is(err, io.EOF) {
		cause := strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "\n  ", "; ", " in type capability.Correction", "",
			"[]capability.Correction", "a list", "capability.Correction", "an entry").Replace(err.Error())
		return nil, fmt.Errorf("%.300s; %s", cause, correctionForm)
	}
	if err := decoder.Decode(new(yaml.Node)); !errors.Is(err, io.EOF) {
		return nil, errors.New("it holds more than one YAML document; put all entries in one list")
	}
	for i := range corrections {
		if err := corrections[i].prepare(); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	return corrections, nil
}

func (c *Correction) prepare() (err error) {
	if c.Server == "" || c.Tool == "" || len(c.Add)+len(c.Remove) == 0 {
		return errors.New("it needs a server, a tool, and add or remove; " + correctionForm)
	}
	for _, name := range slices.Concat(c.Add, c.Remove) {
		if !slices.Contains(Names, name) {
			return fmt.Errorf("there is no capability %.80q; choose from %s", name, strings.Join(slices.Sorted(slices.Values(Names)), ", "))
		}
		if slices.Contains(c.Add, name) && slices.Contains(c.Remove, name) {
			return fmt.Errorf("it both adds and removes %s; keep one", name)
		}
	}
	if c.server, err = starPattern(c.Server); err == nil {
		c.tool, err = starPattern(c.Tool)
	}
	return err
}

// starPattern compiles a pattern in which only * is special.
func starPattern(pattern string) (*glob.Pattern, error) {
	return glob.Compile(strings.ReplaceAll(glob.QuoteMeta(pattern), `\*`, "*"))
}

// Correct returns a tool's capabilities as a new list. Adding wins over removing, so the order of packs does not matter.
func Correct(corrections []Correction, server, tool string, capabilities []string) []string {
	kept, added := append([]string{}, capabilities...), []string(nil)
	for _, c := range corrections {
		if tool != "" && c.server.Match(server) && c.tool.Match(tool) {
			kept = slices.DeleteFunc(kept, func(name string) bool { return slices.Contains(c.Remove, name) })
			added = append(added, c.Add...)
		}
	}
	kept = append(kept, added...)
	slices.Sort(kept)
	return slices.Compact(kept)
}
