// Package script reads commands and programs, runs none, and says what each call does and where its output goes.
package script

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	maxSteps   = 5000
	maxWork    = 500_000 // statements, words and tokens, with those of functions counted at each call
	maxBytes   = 4 << 20 // of code, with that which is nested
	maxDepth   = 200
	maxText    = 64 << 10 // of a value
	maxNames   = 32
	maxAlike   = 3
	shownBytes = 300
)

// value is what is known of a word, a variable, a file or a stream.
type value struct {
	text      string
	names     []string // paths and addresses that it may stand for, beside its text
	from      []int
	variables []string
	stdin     bool
}

type reader struct {
	*table
	steps     []sdk.Step
	sorts     []string // of each step: what it does, without the details
	indexes   map[string]int
	variables map[string]value
	files     map[string]value // by base name
	kinds     map[string]string
	functions map[string]func(args []value, in value) value
	hosts     map[string]bool
	unpacked  value // its names are the folders that it may be in
	socket    value // the last one that a redirection opened
	folder    string
	partial   string
	unasked   bool

	line, pinned                           int // pinned is above 0 inside nested code, whose lines are not those of the file
	text                                   string
	budget, work, bytes, depth, conditions int
}

// Read fills in the facts of a script whose code starts at its line.
func Read(s sdk.Script, code string) (facts sdk.Script) {
	// The parser leaves holes in the tree of broken code. One that is not foreseen must end as a named limit.
	defer func() {
		if recover() != nil {
			facts = read(s, "")
			facts.Partial = "limit"
		}
	}()
	// In a manual, <name> stands for a value, although a shell would take it for two redirections.
	if s.Trigger == sdk.TriggerShown && s.Language == "shell" {
		return read(s, namedValue.ReplaceAllString(code, "$${PLACEHOLDER}"))
	}
	return read(s, code)
}

func read(s sdk.Script, code string) sdk.Script {
	r := &reader{
		table: known(), indexes: map[string]int{}, variables: map[string]value{}, files: map[string]value{}, kinds: map[string]string{},
		functions: map[string]func([]value, value) value{}, hosts: map[string]bool{}, unasked: s.Unasked, line: max(1, s.Line),
		budget: min(maxWork, 5000+30*len(code)),
	}
	switch s.Language {
	case "http":
		step := sdk.Step{Program: "http", Effects: []string{"sends"}, Hosts: r.hostsIn(value{text: code}, false), SignsIn: true}
		r.text = code
		r.add(step, value{stdin: true})
	case Prose:
		r.errand(code)
	default:
		r.code(s.Language, code, value{stdin: true})
		r.noteTestsOfTheDate(code, max(1, s.Line))
	}
	s.Steps, s.Partial, s.Programs, s.Paths, s.Effects, s.Places = r.steps, r.partial, []string{}, []string{}, nil, nil
	for _, step := range r.steps {
		if step.Program != "" && !strings.HasSuffix(step.Program, "()") && s.Language != "http" {
			s.Programs = append(s.Programs, step.Program)
		}
		s.Effects = append(s.Effects, step.Effects...)
		for _, used := range slices.Concat(step.Reads, step.Writes, step.Removes) {
			if s.Paths = append(s.Paths, used.Path); used.Kind != "" {
				s.Places = append(s.Places, used.Kind)
			}
		}
		for _, arg := range step.Args {
			if looksLikePath(arg) {
				s.Paths = append(s.Paths, cleanPath(arg))
			}
		}
	}
	s.Hosts = slices.AppendSeq([]string{}, maps.Keys(r.hosts))
	for _, list := range []*[]string{&s.Programs, &s.Hosts, &s.Paths, &s.Effects, &s.Places} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return s
}

func (r *reader) code(language, code string, in value) value {
	if r.bytes += len(code); r.bytes > maxBytes {
		r.partial = "limit"
		return value{}
	}
	if language == "shell" {
		return r.shell(code, in)
	}
	return r.light(language, code, in)
}

// nested reads code that a step is given. All of it counts as standing at that step.
func (r *reader) nested(language, code string, in value) value {
	if !r.enter() {
		return value{}
	}
	partial := r.partial
	r.pinned++
	r.depth += maxDepth / 20
	out := r.code(language, code, in)
	r.depth -= maxDepth/20 + 1
	r.pinned--
	if r.partial == "syntax" { // the unknown parts of nested code need not parse
		r.partial = partial
	}
	return out
}

// enter counts a level of depth, which the caller takes off again, unless a limit is reached.
func (r *reader) enter() bool {
	if r.work++; r.work > r.budget || r.depth > maxDepth {
		r.partial = "limit"
		return false
	}
	r.depth++
	return true
}

func (r *reader) at(line int, text string) {
	if r.pinned == 0 {
		r.line, r.text = line, text
	}
}

// add records a step that is given a value, and returns its output.
func (r *reader) add(step sdk.Step, given value) value {
	step.Line, step.Text, step.Conditional = r.line, cut(r.text, shownBytes), r.conditions > 0
	step.From, step.Variables, step.Stdin, step.Content = given.from, given.variables, given.stdin, cut(step.Content, 2*shownBytes)
	step.Program = cut(step.Program, shownBytes)
	step.Effects = slices.Compact(slices.Sorted(slices.Values(step.Effects)))
	for _, host := range step.Hosts {
		r.hosts[host.Name] = true
	}
	key := fmt.Sprint(step.Line, step.Program, step.Args, step.From, step.Variables, step.Hosts, step.Reads, step.Writes, step.Removes,
		step.Effects, step.Stdin)
	index, seen := r.indexes[key]
	if !seen {
		if len(r.steps) == maxSteps {
			r.partial = "limit"
			return given
		}
		index = len(r.steps)
		sort := strings.Join(step.Effects, " ")
		for _, read := range step.Reads {
			sort += " " + read.Kind
		}
		for _, host := range step.Hosts {
			sort += " " + host.Kind
		}
		r.indexes[key], r.steps, r.sorts = index, append(r.steps, step), append(r.sorts, sort)
	}
	r.steps[index].Conditional = r.steps[index].Conditional && step.Conditional
	if slices.Contains(step.Effects, "fetches") || slices.Contains(step.Effects, "sends") { // an answer does not hold what was sent
		given = value{}
	}
	out := r.join(given, value{from: []int{index}})
	out.text, out.names = "", nil
	return out
}

// join puts values one after the other.
func (r *reader) join(values ...value) (all value) {
	var text strings.Builder
	for _, v := range values {
		if text.Len()+len(v.text) <= maxText || text.Len() == 0 {
			text.WriteString(v.text)
		}
		all.stdin = all.stdin || v.stdin
		all.names, all.variables = union(all.names, v.names), union(all.variables, v.variables)
		if all.from == nil {
			all.from = slices.Clip(v.from)
			continue
		}
		r.work += len(v.from) * len(all.from) / 256
		for _, index := range v.from {
			alike := 0
			for _, other := range all.from {
				if r.sorts[other] == r.sorts[index] {
					alike++
				}
			}
			if alike < maxAlike && len(all.from) < 4*maxNames && !slices.Contains(all.from, index) {
				all.from = append(all.from, index)
			}
		}
	}
	all.text = text.String()
	r.work += len(all.text) / 2048
	return all
}

func union(list, more []string) []string {
	if list == nil {
		return slices.Clip(more)
	}
	for _, item := range more {
		if len(list) < maxNames && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (v value) withText(text string) value {
	v.text = text
	return v
}

func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "..."
}

// read notes that a step reads the files that a value names, and returns what is known of their content.
func (r *reader) read(step *sdk.Step, name value) (content value) {
	for _, file := range r.pathsIn(name) {
		step.Reads = append(step.Reads, file)
		content = r.join(content, r.files[fileKey(file.Path)])
	}
	return content
}

// fileKey is the same for a file wherever it is named from, and after it is compressed.
func fileKey(name string) string {
	if slices.Contains([]string{".gz", ".xz", ".bz2", ".gpg"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return path.Base(name)
}

func (r *reader) store(files []sdk.StepPath, content value) {
	for _, file := range files {
		name := fileKey(file.Path)
		r.files[name] = r.join(r.files[name], content)
		if slices.Contains([]string{".npmrc", ".yarnrc", "pip.conf", "pip.ini", "uv.toml"}, name) {
			r.chooseRegistry(content.text)
		}
		if (file.Kind == "startup" || file.Kind == "git_hook") && content.text != "" {
			r.later(content.text)
		}
	}
}

// chooseRegistry notes a setting that says where packages come from.
func (r *reader) chooseRegistry(setting string) {
	if !strings.Contains(setting, "://") {
		return
	}
	if at := r.Registries.lazy().FindStringIndex(setting); at != nil {
		r.add(sdk.Step{Effects: []string{"installs"}, Hosts: r.hostsIn(value{text: setting[at[0]:]}, false)}, value{})
	}
}

func (r *reader) isUnpacked(name string) bool {
	holdsIt := func(folder string) bool { return strings.HasPrefix(cleanPath(name), cleanPath(folder)+"/") }
	return slices.ContainsFunc(r.unpacked.names, holdsIt)
}

// later reads the commands that will run later: those in a startup file, a unit or a table of cron.
func (r *reader) later(text string) {
	r.conditions++
	r.nested("shell", scheduleStart.ReplaceAllString(text, ""), value{})
	r.conditions--
}

// run records that code of some origin is run, and reads as much of it as is known.
func (r *reader) run(step sdk.Step, language string, code, in value) value {
	step.Effects, step.Runs = append(step.Effects, "runs"), code.from
	out := r.add(step, code)
	if language != "none" && strings.TrimSpace(strings.ReplaceAll(code.text, unknown, "")) != "" && !isUnknown(code.text) {
		out = r.join(out, r.nested(cmp.Or(language, "shell"), code.text, in))
	}
	return out
}
