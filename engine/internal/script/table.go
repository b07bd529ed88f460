package script

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// table is policies/programs.yaml, which describes the format.
type table struct {
	Programs  []program
	Functions map[string]words
	Places    []struct {
		Kind    string
		Pattern pattern
	}
	Hosts []struct {
		Kind  string
		Names words
	}
	Warnings, Orders, Drops, Registries pattern
	Prohibitions, Reversals             pattern
	Dates                               struct{ Clock, Fixed pattern }
	Errands                             struct{ Link, Program, Gets, Starts, Pastes, Evades pattern }

	byName   map[string][]*program
	effectOf map[string]string
	hostKind map[string]string
}

type program struct {
	Names, Does, Valued, Body, Upload, Output, Signs, Code words
	When                                                   pattern
	Operands, Language, Host, Store, Load                  string
	Skip                                                   int
	Input                                                  bool
}

type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	*w = strings.Fields(node.Value)
	return nil
}

// pattern is compiled when it is first used, since one command line needs few.
type pattern struct{ lazy }

func (p *pattern) UnmarshalYAML(node *yaml.Node) error {
	p.lazy = compile(node.Value)
	return nil
}

var known = sync.OnceValue(func() *table {
	t := table{byName: map[string][]*program{}, effectOf: map[string]string{}, hostKind: map[string]string{}}
	decoder := yaml.NewDecoder(bytes.NewReader(policies.Programs))
	decoder.KnownFields(true)
	if err := decoder.Decode(&t); err != nil {
		panic(fmt.Sprintf("the embedded table of programs: %v", err))
	}
	for i, entry := range t.Programs {
		for _, name := range entry.Names {
			t.byName[name] = append(t.byName[name], &t.Programs[i])
		}
	}
	for effect, names := range t.Functions {
		for _, name := range names {
			t.effectOf[name] = effect
		}
	}
	for _, entry := range t.Hosts {
		for _, name := range entry.Names {
			t.hostKind[name] = entry.Kind
		}
	}
	return &t
})

var unknownProgram = &program{}

func (t *table) program(name string, args []string) *program {
	entries := t.byName[name]
	if entries == nil { // as python3.12, mkfs.ext4 or curl.exe
		stem, _, _ := strings.Cut(strings.ToLower(name), ".")
		entries = t.byName[strings.TrimRight(stem, "0123456789")]
	}
	for _, entry := range entries {
		if entry.When.lazy == nil || entry.When.MatchString(strings.Join(args, " ")) {
			return entry
		}
	}
	return unknownProgram
}

func (t *table) function(name string) string {
	if effect := t.effectOf["^"+name]; effect != "" {
		return effect
	}
	for rest := name; ; {
		if effect := t.effectOf[rest]; effect != "" {
			return effect
		}
		_, after, found := strings.Cut(rest, ".")
		if !found {
			return ""
		}
		if effect := t.effectOf["."+after]; effect != "" {
			return effect
		}
		rest = after
	}
}

var nameInProse = compile(`\S*\w[./]\w\S*`)

// Warns reports whether prose has a word that tells its reader not to run a command. The words of a host or a path do not count.
func Warns(prose string) bool {
	return known().Warnings.MatchString(nameInProse.ReplaceAllString(prose, ""))
}

// Forbids reports whether prose ends by forbidding what comes next, with whatever verb.
func Forbids(prose string) bool {
	found := known().Prohibitions.lazy().FindString(prose[max(0, len(prose)-shownBytes):])
	return found != "" && !known().Reversals.MatchString(found)
}

// Orders reports whether prose has a word that tells its reader to run a command.
func Orders(prose string) bool { return known().Orders.MatchString(prose) }

// LanguageOf returns the language that a program runs, or "" if it is none that is read.
func LanguageOf(interpreter string) string {
	if language := known().program(interpreter, nil).Language; language != "none" {
		return language
	}
	return ""
}

// KindOfPath returns a path's kind in the table, or "".
func KindOfPath(path string) string {
	return (&reader{table: known(), kinds: map[string]string{}}).kindOf(path)
}

// DescribeHost says what the table knows of a name or an address.
func DescribeHost(name string) sdk.StepHost { return (&reader{table: known()}).host(name) }

// IsKnown reports whether the table says anything about a program.
func IsKnown(name string) bool { return known().byName[name] != nil }
