package artifacts

import (
	"cmp"
	"errors"
	"iter"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func readInstructions(s *source) []*draft {
	d := s.newDraft()
	d.readFrontMatter()
	hops := 0
	for _, seen := range s.all {
		hops = max(hops, seen.format.hops)
	}
	if hops > 0 {
		d.addImports(hops)
	}
	return []*draft{d}
}

// readMemory adds the notes that the index points to.
func readMemory(s *source) []*draft {
	d := s.newDraft()
	d.AutoMemory = true
	d.addFolder()
	return []*draft{d}
}

const skillFile = "SKILL.md"

// isSkillFile allows for any case, as the disks of macOS and Windows do.
func isSkillFile(file string) bool { return strings.EqualFold(filepath.Base(file), skillFile) }

func readSkill(s *source) []*draft {
	d := s.newDraft()
	if !isSkillFile(s.path) {
		d.DeclaredName = filepath.Base(s.path)
		return []*draft{d}
	}
	d.setPlace(s.labelOf(d.folder))
	// A plugin's folder is read as the plugin's.
	if (s.bound == "" || store.IsInside(s.finder.links.real(d.folder), s.bound)) && (s.plugin == nil || d.folder != s.plugin.Root) {
		d.addFolder()
	}
	if d.describe(d.readFrontMatter()); d.place == "." {
		d.setPlace(d.DeclaredName)
	}
	d.addReferences()
	return []*draft{d}
}

// readPrompt reads a command or a subagent.
func readPrompt(s *source) []*draft {
	d := s.newDraft()
	if filepath.Ext(s.path) != ".toml" {
		d.describe(d.readFrontMatter())
		d.addReferences()
		return []*draft{d}
	}
	file := d.parse()
	if file != nil {
		d.setHead(file.Root())
		prompt := d.head.Get("prompt")
		d.addInlineCommands(prompt.Text(), file.Line(prompt)+strings.Count(firstLineBreak().FindString(d.lineAt(file.Line(prompt))), "\n"))
	}
	d.describe(file)
	return []*draft{d}
}

// firstLineBreak finds the break after the quotes that open a long text, which TOML leaves out of it.
var firstLineBreak = lazyregexp.New(`("""|''')\n`)

func (d *draft) lineAt(number int) string {
	for line := range strings.Lines(d.Files[0].Text) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

// describe gives a skill, a command or a subagent its name, and what it may run. file is its front matter, or nil.
func (d *draft) describe(file *configfile.File) {
	s := d.source
	if d.DeclaredName = s.nameByPath(); d.Kind != sdk.KindCommand {
		d.DeclaredName = cmp.Or(strings.TrimSpace(d.head.Get("name").Text()), d.DeclaredName)
	}
	d.Name = s.qualify(d.DeclaredName)
	if main := d.Files[0]; main.Form == sdk.FormText && filepath.Ext(d.File) != ".toml" && d.Kind != sdk.KindSubagent {
		d.addInlineCommands(main.Text, 1)
	}
	if file != nil {
		frontMatterDialect.apply(d, file, file.Root())
		for _, event := range d.head.Get("hooks").Members() {
			d.addHandlers(file, event)
		}
	}
}

func (d *draft) setHead(head configfile.Node) {
	d.head, d.FrontMatter = head, sdk.Object(compact(head.Raw))
	d.Description = strings.TrimSpace(head.Get("description").Text())
}

var (
	frontMatterStart = lazyregexp.New(`\A---[ \t]*\n`)
	frontMatterEnd   = lazyregexp.New(`(?m)^---[ \t]*$`)
	topLevelKey      = lazyregexp.New(`(?m)^[\w-]+:`)
)

// maxFrontMatter keeps the repair of broken front matter quick.
const maxFrontMatter = 256 << 10

// readFrontMatter returns nil if there is none. The text is checked whole, whatever happens here.
func (d *draft) readFrontMatter() *configfile.File {
	main := &d.Files[0]
	if main.Form != sdk.FormText || !frontMatterStart().MatchString(main.Text) {
		return nil
	}
	// The first line stays, empty, so that lines count as in the file.
	text := main.Text[len("---"):]
	end := frontMatterEnd().FindStringIndex(text)
	switch {
	case end == nil:
		d.addProblem(d.File, 1, "front_matter", false, "the front matter has no end; close it with a line of ---")
		return nil
	case end[0] > maxFrontMatter:
		d.addProblem(d.File, 1, "oversized", true, "the front matter passes the limit of %d KiB; shorten it", maxFrontMatter>>10)
		return nil
	}
	text = strings.TrimLeft(text[:end[0]], " \t")
	file, err := configfile.ParseYAML(d.File, []byte(text))
	if err != nil {
		file, err = configfile.ParseYAML(d.File, []byte(d.repair(text)))
		d.isRepaired = true
	}
	if fault, ok := errors.AsType[*textfile.Error](err); ok {
		d.addProblem(d.File, fault.Line, "front_matter", false, "its front matter cannot be read: %v", fault.Err)
		return nil
	}
	if err != nil || file.Root().Raw.Kind() != '{' {
		d.addProblem(d.File, 1, "front_matter", false, "the front matter is no list of keys; write each line as key: value")
		return nil
	}
	main.BodyLine = strings.Count(text, "\n") + 2
	d.setHead(file.Root())
	return file
}

// repair quotes the values that clients take for plain text, such as one with a colon, and drops the keys that are broken otherwise.
func (d *draft) repair(text string) string {
	starts := topLevelKey().FindAllStringIndex(text, -1)
	if len(starts) == 0 {
		return text
	}
	var repaired strings.Builder
	repaired.WriteString(text[:starts[0][0]])
	line := 1 + strings.Count(repaired.String(), "\n")
	for i, key := range starts {
		entry := text[key[0]:]
		if i+1 < len(starts) {
			entry = text[key[0]:starts[i+1][0]]
		}
		name, value, _ := strings.Cut(entry, ":")
		breaks := strings.Count(entry, "\n")
		switch _, err := configfile.ParseYAML(d.File, []byte(entry)); {
		case err == nil:
			repaired.WriteString(entry)
		case isPlainText(value):
			quoted := string(jsonio.Encode(strings.Join(strings.Fields(value), " ")))
			repaired.WriteString(name + ": " + quoted + strings.Repeat("\n", breaks))
		default:
			repaired.WriteString(strings.Repeat("\n", breaks))
			d.addProblem(d.File, line, "front_matter", false,
				"%q in the front matter is not valid YAML; check its quotes, brackets and indentation", name)
		}
		line += breaks
	}
	return repaired.String()
}

// isPlainText is false for a block, and for a quote or a bracket that is left open.
func isPlainText(value string) bool {
	first, _, _ := strings.Cut(value, "\n")
	if first = strings.TrimSpace(first); first == "" || first[0] == '|' || first[0] == '>' {
		return false
	}
	i := strings.IndexByte(`"'[{`, first[0])
	return i < 0 || strings.IndexByte(first[1:], `"']}`[i]) >= 0
}

// inlineCommand finds Claude Code's and OpenCode's !`command`, Claude Code's block that opens with ```!, and Gemini CLI's !{command}.
var (
	inlineCommand = lazyregexp.New("(?m)(?:^|\\s)!`([^`]+)`|```![ \\t]*\\n((?s:.*?))\\n[ \\t]*```")
	bracedCommand = lazyregexp.New(`!\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})+)\}`)
)

func (d *draft) addInlineCommands(text string, line int) {
	pattern, marks := inlineCommand, []string{"!`", "```!"}
	if filepath.Ext(d.File) == ".toml" {
		pattern, marks = bracedCommand, []string{"!{", "!{"}
	}
	if !strings.Contains(text, marks[0]) && !strings.Contains(text, marks[1]) {
		return
	}
	counted := 0
	for _, found := range pattern().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(found[2], found[len(found)-2]), max(found[3], found[len(found)-1])
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		d.addScript(sdk.Script{Location: sdk.Location{File: d.File, Line: line}, Trigger: sdk.TriggerInline, Text: text[start:end]})
	}
}

var codeSpan = lazyregexp.New("``.*?``|`[^`]*`")

// proseLines gives the numbered lines outside blocks of code, without their spans of code.
func proseLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number, fence := 0, ""
		for line := range strings.Lines(text) {
			number++
			trimmed := strings.TrimSpace(line)
			rest := strings.TrimLeft(trimmed, "`~")
			switch marks := trimmed[:len(trimmed)-len(rest)]; {
			case fence != "":
				if rest == "" && strings.HasPrefix(marks, fence) {
					fence = ""
				}
			case (strings.HasPrefix(marks, "```") || strings.HasPrefix(marks, "~~~")) && !strings.Contains(rest, "`"):
				fence = marks
			case strings.Contains(line, "@") && !yield(number, codeSpan().ReplaceAllString(line, " ")):
				return
			}
		}
	}
}
