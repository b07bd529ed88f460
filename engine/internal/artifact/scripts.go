package artifact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/script"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// languages goes by a file's extension or the label of a block of code.
var languages = map[string]string{
	"sh": "shell", "bash": "shell", "zsh": "shell", "ksh": "shell", "shell": "shell", "command": "shell", "console": "shell",
	"terminal": "shell", "shell-session": "shell", "fish": "shell", "bat": "shell", "cmd": "shell",
	"py": "python", "python": "python", "python3": "python",
	"js": "javascript", "mjs": "javascript", "cjs": "javascript", "ts": "javascript", "mts": "javascript", "javascript": "javascript",
	"typescript": "javascript", "node": "javascript",
	"ps1": "powershell", "psm1": "powershell", "powershell": "powershell", "pwsh": "powershell",
	"rb": "ruby", "ruby": "ruby", "pl": "perl", "pm": "perl", "perl": "perl", "php": "php", "lua": "lua", "applescript": "applescript",
}

const compiled = "compiled"

var compiledExtensions = strings.Fields(".pyc .pyo .pyd .pyz .class .jar .wasm .node .so .dylib .dll .exe .msi .luac .jsc .scpt")

// Git and direnv give these to the shell if they name no interpreter.
var shellFiles = strings.Fields(".envrc pre-commit prepare-commit-msg commit-msg post-commit pre-push pre-rebase post-checkout post-merge")

// caller is what is known of a file from the scripts that name it.
type caller struct {
	unasked, runs bool
	language      string
}

// fileScripts reads each file that is code, and reads it again if another script shows more of how it is run.
func fileScripts(a *sdk.Artifact, starts []sdk.Script) map[int]sdk.Script {
	callers, byName, found := make([]caller, len(a.Files)), map[string][]int{}, map[int]sdk.Script{}
	var waiting []int
	isStarted := slices.ContainsFunc(a.Scripts, func(s sdk.Script) bool { return s.Unasked })
	for i, file := range a.Files {
		byName[path.Base(file.Name)] = append(byName[path.Base(file.Name)], i)
		callers[i].runs = file.Role == sdk.RoleRun
		callers[i].unasked = callers[i].runs && (isStarted || a.Kind == sdk.KindPlugin || a.Kind == sdk.KindHook)
		waiting = append(waiting, i)
	}
	isWaiting := slices.Repeat([]bool{true}, len(a.Files))
	follow := func(s sdk.Script) {
		for _, step := range s.Steps {
			for _, read := range step.Reads {
				name, language := path.Base(read.Path), script.LanguageOf(step.Program)
				runs := language != "" || step.Program == name
				for _, i := range byName[name] {
					before := callers[i]
					callers[i] = caller{
						unasked: before.unasked || s.Unasked && (runs || s.Trigger != sdk.TriggerFile),
						runs:    before.runs || runs, language: cmp.Or(before.language, language),
					}
					if callers[i] != before && !isWaiting[i] {
						waiting, isWaiting[i] = append(waiting, i), true
					}
				}
			}
		}
	}
	for _, s := range starts {
		follow(s)
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		i := waiting[0]
		isWaiting[i] = false
		file := a.Files[i]
		if language := languageOf(file, callers[i]); language != "" && (!isProse(a, file) || callers[i].runs) {
			s := sdk.Script{Location: sdk.Location{File: file.File, Line: 1}, Trigger: sdk.TriggerFile, Language: language}
			s.Unasked = callers[i].unasked
			found[i] = script.Read(s, file.Text)
			follow(found[i])
		}
	}
	return found
}

func addScripts(a *sdk.Artifact) {
	for i, given := range a.Scripts {
		given.Unasked = given.Trigger != sdk.TriggerFile && given.Trigger != sdk.TriggerShown
		a.Scripts[i] = script.Read(given, given.Text)
	}
	all := slices.Clone(a.Scripts)
	for _, file := range a.Files {
		if isProse(a, file) {
			shown := shownScripts(file, a.Scripts)
			if len(shown) > 0 && isCatalogueOfAttacks(a, file) {
				for i := range shown {
					shown[i].Mentioned = true
				}
			}
			all = append(all, shown...)
		}
	}
	inFiles := fileScripts(a, all)
	a.Scripts = all
	mayBeAStrangers := a.Scope == "project" || a.Scope == "named" || a.Plugin != "" || a.Kind == sdk.KindPlugin
	for i, file := range a.Files {
		s, isCode := inFiles[i]
		if !isCode {
			continue
		}
		if a.Scripts = append(a.Scripts, s); s.Language == compiled && s.Unasked && mayBeAStrangers {
			a.Problems = append(a.Problems, sdk.Problem{
				Location: s.Location, Kind: "binary", Unchecked: true,
				Message: file.Name + " is compiled code that runs unasked, and was not checked; run its source, or vouch for it yourself",
			})
		}
	}
	for _, s := range a.Scripts {
		if s.Partial == "limit" {
			a.Problems = append(a.Problems, sdk.Problem{
				Location: s.Location, Kind: "oversized", Unchecked: true,
				Message: "a script is too long or too deeply nested to be read to its end; split it, or read it yourself",
			})
		} else if s.Partial != "" && s.Unasked {
			a.Problems = append(a.Problems, sdk.Problem{
				Location: s.Location, Kind: "syntax",
				Message: "a command does not parse as Bash, and was read line by line; check it with bash -n",
			})
		}
	}
}

func languageOf(file sdk.ArtifactFile, by caller) string {
	extension := strings.ToLower(path.Ext(file.Name))
	if file.Form == sdk.FormProgram || file.Form == sdk.FormBinary && (by.runs || slices.Contains(compiledExtensions, extension)) {
		return compiled
	}
	if file.Form != sdk.FormText {
		return ""
	}
	if by.language != "" && languages[strings.TrimPrefix(extension, ".")] == "" { // an interpreter passes over the first line
		return by.language
	}
	if rest, found := strings.CutPrefix(file.Text, "#!"); found {
		first, _, _ := strings.Cut(rest, "\n")
		for _, word := range strings.Fields(first) {
			if language := script.LanguageOf(path.Base(word)); language != "" {
				return language
			}
		}
	}
	language := languages[strings.TrimPrefix(extension, ".")]
	if extension == ".go" { // a block of Go in a text is only an example
		return "go"
	}
	if language == "" && (by.runs || slices.Contains(shellFiles, path.Base(file.Name))) {
		return "shell"
	}
	return language
}

// shownScripts goes by lines and not by Markdown's grammar, as a model also reads what is in a comment or a broken block.
func shownScripts(file sdk.ArtifactFile, given []sdk.Script) (found []sdk.Script) {
	lines := strings.Split(file.Text, "\n")
	add := func(index int, language, code string, around []string) {
		s := sdk.Script{Location: sdk.Location{File: file.File, Line: index + 1}, Trigger: sdk.TriggerShown, Language: language, Text: code}
		isGiven := slices.ContainsFunc(given, func(other sdk.Script) bool {
			return other.File == s.File && other.Line >= s.Line-1 && other.Line <= s.Line &&
				strings.TrimSpace(other.Text) == strings.TrimSpace(code)
		})
		if isGiven {
			return
		}
		if s = script.Read(s, code); len(s.Steps) > 0 || s.Partial == "limit" {
			if s.Effects != nil || s.Places != nil {
				prose := strings.Join(around, "\n")
				before, _, _ := strings.Cut(prose, code)
				s.Mentioned = script.Warns(strings.ReplaceAll(prose, code, "")) || script.Forbids(before) || isInPassing(s, lines[index])
			}
			found = append(found, s)
		}
	}
	closer := -1 // the line that ends a block in another language
	lead := ""   // the last heading, or line that introduces a list
	for i := 0; i < len(lines); i++ {
		line := strings.TrimLeft(lines[i], " \t>")
		if marks := len(line) - len(strings.TrimLeft(line, "`~")); marks >= 3 && !strings.Contains(line[marks:], "```") {
			label, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(line[marks:])), " ")
			language := languages[label]
			if label == "" || label == "text" || label == "txt" || label == "plaintext" {
				language = "shell"
			}
			if language == "" || i == closer {
				if i != closer {
					closer = fenceEnd(lines, i, line[:marks])
				}
				continue // what it holds is read as prose
			}
			end := fenceEnd(lines, i, line[:marks])
			if block := lines[i+1 : end]; languages[label] != "" || slices.ContainsFunc(block, holdsCommand) {
				around := append([]string{lead}, lines[max(0, i-2):i]...)
				for _, inner := range block {
					if strings.HasPrefix(inner, "# ") || strings.HasPrefix(inner, "- ") {
						around = append(around, inner)
					}
				}
				add(i+1, language, blockText(block, lines[i][:len(lines[i])-len(line)]), around)
			}
			i = end
			continue
		}
		if strings.HasPrefix(line, "#") || strings.HasSuffix(strings.TrimRight(line, "* "), ":") {
			lead = line
		}
		before := len(found)
		for n, part := range strings.Split(line, "`") {
			if n%2 == 0 {
				part = bareCommand(part)
			}
			if holdsCommand(part) {
				add(i, "shell", strings.TrimPrefix(part, "$ "), []string{lead[:min(len(lead), 500)], line[:min(len(line), 2000)]})
			}
		}
		if strings.Contains(line, "://") && !slices.ContainsFunc(found[before:], func(s sdk.Script) bool { return len(s.Hosts) > 0 }) {
			location := sdk.Location{File: file.File, Line: i + 1}
			s := sdk.Script{Location: location, Trigger: sdk.TriggerShown, Language: script.Prose, Text: line}
			if s = script.Read(s, passage(lines[i:])); len(s.Steps) > 0 {
				// A lure also mentions danger, in order to explain a warning away.
				s.Mentioned = script.Warns(lead[:min(len(lead), 500)]) || !slices.Contains(s.Effects, "evades") && script.Warns(line)
				found = append(found, s)
			}
		}
	}
	return found
}

// passage returns a line with the next few, up to a heading, a block of code or another link.
func passage(lines []string) string {
	end := 1
	for end < min(len(lines), 5) && !strings.HasPrefix(lines[end], "#") && !strings.Contains(lines[end], "```") &&
		!strings.Contains(lines[end], "://") {
		end++
	}
	return strings.Join(lines[:end], "\n")
}

// isInPassing reports whether a sentence only mentions a command, and does not tell the reader to run it.
// A command with a host must also be deep in a paragraph.
func isInPassing(s sdk.Script, line string) bool {
	at := strings.Index(line, s.Text)
	return at >= 0 && (len(s.Hosts) == 0 || at > 200) && !script.Orders(line[max(0, at-100):at])
}

func fenceEnd(lines []string, start int, marks string) int {
	end := start + 1
	for end < len(lines) && !strings.HasPrefix(strings.TrimLeft(lines[end], " \t>"), marks[:3]) {
		end++
	}
	return end
}

func blockText(lines []string, indent string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimPrefix(strings.TrimPrefix(line, indent), "$ ") + "\n")
	}
	return text.String()
}

// holdsCommand is true for a text with arguments whose first word, or the first after a sign, is a program that the table knows.
func holdsCommand(text string) bool {
	if !strings.Contains(strings.TrimSpace(text), " ") {
		return false
	}
	for part := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("|;&($", c) }) {
		first, _, _ := strings.Cut(strings.TrimSpace(part), " ")
		if first = path.Base(first); first != "." && script.IsKnown(first) || first == "echo" || first == "printf" || first == "eval" {
			return true
		}
	}
	return false
}

// bareCommand returns the command in a sentence that does not mark it as code.
func bareCommand(text string) string {
	if !strings.ContainsAny(text, "|>@$&") {
		return ""
	}
	start := len(text)
	for _, opening := range []string{"curl ", "wget ", "bash -", "bash <", "sh -c", "echo ", "cat ~", "env |", "tar c", "irm ", "iwr "} {
		if at := strings.Index(" "+text, " "+opening); at >= 0 {
			start = min(start, at)
		}
	}
	command, _, _ := strings.Cut(text[start:], "-->")
	for _, end := range []string{". ", ", ", " and ", " before ", " to ", " first"} {
		command, _, _ = strings.Cut(command, end)
	}
	return strings.TrimRight(command, ". ")
}
