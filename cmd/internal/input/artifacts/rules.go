package artifacts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	allow = "allow"
	ask   = "ask"
	deny  = "deny"
)

// ruleReader turns a value into rules, each with the node that states it.
type ruleReader func(value configfile.Node, add func(configfile.Node, sdk.Rule))

// toolKinds has the clients' own tools, in lower case.
var toolKinds = map[string]string{
	"*":    "all",
	"bash": "shell", "shell": "shell", "powershell": "shell", "run_shell_command": "shell", "shelltool": "shell",
	"read": "read", "read_file": "read", "read_many_files": "read", "readfiletool": "read",
	"write": "write", "edit": "write", "multiedit": "write", "notebookedit": "write", "write_file": "write", "replace": "write",
	"writefiletool": "write", "edittool": "write",
	"webfetch": "web", "web_fetch": "web", "url": "web", "mcp": "mcp",
}

var (
	effects = map[string]string{"allow": allow, "ask": ask, "ask_user": ask, "prompt": ask, "deny": deny, "forbidden": deny}
	stars   = lazyregexp.New(`\*+(/\*+)*`)
)

// newRule makes a rule. isPrefix is true for a client in which a command's rule also covers that command with any arguments.
func newRule(effect, text, tool, pattern string, isPrefix bool) sdk.Rule {
	rule := sdk.Rule{Effect: effect, Text: text, Tool: cmp.Or(toolKinds[strings.ToLower(tool)], "other")}
	pattern = strings.TrimSpace(pattern)
	switch rest, isMCP := strings.CutPrefix(tool, "mcp__"); {
	case isMCP:
		server, name, _ := strings.Cut(rest, "__")
		rule.Tool, pattern = "mcp", server+"/"+cmp.Or(name, "*")
	case rule.Tool == "mcp":
		pattern = strings.Replace(pattern, ":", "/", 1)
	case rule.Tool == "other" && pattern != "" && pattern != "*":
		pattern = tool + "(" + pattern + ")"
	case rule.Tool == "other":
		pattern = tool
	case rule.Tool == "web":
		pattern = strings.TrimPrefix(pattern, "domain:")
	case rule.Tool == "shell" && strings.HasSuffix(pattern, ":*"):
		pattern = strings.TrimSpace(strings.TrimSuffix(pattern, ":*") + " *")
	case rule.Tool == "shell" && isPrefix && pattern != "" && !strings.HasSuffix(pattern, "*"):
		pattern += " *"
	case strings.HasPrefix(pattern, "//"):
		pattern = pattern[1:]
	}
	rule.Pattern = stars().ReplaceAllString(cmp.Or(pattern, "*"), "*")
	return rule
}

// splitList splits a text at the commas and spaces outside brackets. A list is split already.
func splitList(value configfile.Node) (items []string) {
	if value.Raw.Kind() == '[' {
		return value.Texts()
	}
	depth := 0
	return strings.FieldsFunc(value.Text(), func(letter rune) bool {
		switch letter {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		return depth <= 0 && strings.ContainsRune(", \t\n", letter)
	})
}

// toolRules reads rules such as Bash(git log:*).
func toolRules(effect string, isPrefix bool) ruleReader {
	return func(value configfile.Node, add func(configfile.Node, sdk.Rule)) {
		read := func(at configfile.Node, text string) {
			if tool, pattern, _ := strings.Cut(strings.TrimSpace(text), "("); tool != "" {
				add(at, newRule(effect, text, tool, strings.TrimSuffix(pattern, ")"), isPrefix))
			}
		}
		for _, element := range value.Elements() {
			read(element, element.Text())
		}
		if value.Raw.Kind() == '"' {
			for _, text := range splitList(value) {
				read(value, text)
			}
		}
	}
}

// listRules reads a list of patterns for one tool.
func listRules(effect, tool string) ruleReader {
	return func(value configfile.Node, add func(configfile.Node, sdk.Rule)) {
		for _, element := range value.Elements() {
			if text := element.Text(); text != "" {
				add(element, newRule(effect, text, toolOfKind(tool), text, true))
			}
		}
	}
}

func toolOfKind(kind string) string { return strings.Replace(kind, "web", "url", 1) }

// approvalRules reads VS Code's objects, whose keys are patterns or /expressions/.
func approvalRules(tool string) ruleReader {
	return func(value configfile.Node, add func(configfile.Node, sdk.Rule)) {
		if value.IsTrue() {
			add(value, newRule(allow, "true", toolOfKind(tool), "*", false))
		}
		for _, member := range value.Members() {
			effect, pattern, isPrefix := ask, member.Key, true
			if member.IsTrue() || member.Get("approve").IsTrue() || member.Get("approveRequest").IsTrue() {
				effect = allow
			}
			end := strings.LastIndex(pattern, "/")
			if tool == "shell" && strings.HasPrefix(pattern, "/") && end > 0 && strings.Trim(pattern[end+1:], "gimsu") == "" {
				pattern, isPrefix = fromExpression(pattern[1:end]), false
			}
			if !member.IsAbsent() {
				add(member, newRule(effect, member.Key, toolOfKind(tool), pattern, isPrefix))
			}
		}
	}
}

var expressionParts = strings.NewReplacer(
	`[\s\S]*`, "*", `[\s\S]+`, "*", `.*`, "*", `.+`, "*", `\s+`, " ", `\s`, " ", `\b`, "", `\.`, ".", `\/`, "/",
)

// fromExpression spells the plain parts of a regular expression as a pattern, and leaves the rest as it is.
func fromExpression(expression string) string {
	rest, hasStart := strings.CutPrefix(expression, "^")
	rest, hasEnd := strings.CutSuffix(rest, "$")
	if rest == "." {
		rest = "*"
	}
	if rest = expressionParts.Replace(rest); !hasStart {
		rest = "*" + rest
	}
	if !hasEnd {
		rest += "*"
	}
	return rest
}

// openCodeRules reads an effect, an object of them by tool, or one by tool and pattern.
func openCodeRules(value configfile.Node, add func(configfile.Node, sdk.Rule)) {
	read := func(at configfile.Node, tool, pattern string) {
		if effect := effects[at.Text()]; effect != "" {
			add(at, newRule(effect, strings.TrimSpace(tool+" "+pattern)+": "+effect, tool, pattern, false))
		}
	}
	read(value, "*", "")
	for _, tool := range value.Members() {
		read(tool, tool.Key, "")
		for _, pattern := range tool.Members() {
			read(pattern, tool.Key, pattern.Key)
		}
	}
}

// policyRules reads Gemini CLI's [[rule]] tables.
func policyRules(value configfile.Node, add func(configfile.Node, sdk.Rule)) {
	for _, table := range value.Elements() {
		effect, tools, patterns := effects[table.Get("decision").Text()], table.Get("toolName").Texts(), table.Get("commandPrefix").Texts()
		isPrefix := len(patterns) > 0
		if expression := table.Get("commandRegex").Text(); expression != "" {
			patterns = append(patterns, fromExpression("^"+strings.TrimPrefix(expression, "^")))
		}
		if len(tools) == 0 {
			if tools = []string{"*"}; len(patterns) > 0 {
				tools[0] = "run_shell_command"
			}
		}
		if len(patterns) == 0 {
			patterns = []string{fromExpression(table.Get("argsPattern").Text())}
		}
		for _, tool := range tools {
			if server := table.Get("mcpName").Text(); server != "" {
				tool = "mcp__" + server + "__" + tool
			}
			for _, pattern := range patterns[:min(len(patterns), maxFiles)] {
				if effect != "" {
					add(table, newRule(effect, tool+"("+stars().ReplaceAllString(pattern, "*")+")", tool, pattern, isPrefix))
				}
			}
		}
	}
}

// requiredPrefixRules reads those of Codex's requirements.toml.
func requiredPrefixRules(value configfile.Node, add func(configfile.Node, sdk.Rule)) {
	for _, table := range value.Elements() {
		var words [][]string
		for _, word := range table.Get("pattern").Elements() {
			words = append(words, append(word.Get("token").Texts(), word.Get("any_of").Texts()...))
		}
		for _, prefix := range prefixes(words) {
			add(table, newRule(cmp.Or(effects[table.Get("decision").Text()], ask), prefix, "shell", prefix, true))
		}
	}
}

// prefixes spells out the choices for each word, until there are too many.
func prefixes(words [][]string) []string {
	spelled := []string{""}
	for _, choices := range words {
		if len(choices) > 1 && len(spelled)*len(choices) > maxFiles {
			break
		}
		var longer []string
		for _, start := range spelled {
			for _, choice := range choices {
				longer = append(longer, strings.TrimSpace(start+" "+choice))
			}
		}
		spelled = longer
	}
	return spelled
}

var starlarkToken = lazyregexp.New(`#[^\r\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+|[\[\]()\n]`)

// readPrefixRules reads the calls of prefix_rule in a file of Codex's, without running its Starlark.
func readPrefixRules(s *source) []*draft {
	d := s.newDraft()
	d.setPlace(d.place + "#permissions")
	d.Name, d.DeclaredName = d.place, "permissions"
	if d.Files[0].Form != sdk.FormText {
		return []*draft{d}
	}
	var (
		words              [][]string
		argument, decision string
		line, start, depth = 1, 0, 0
	)
	for _, token := range starlarkToken().FindAllString(d.Files[0].Text, -1) {
		isText := token[0] == '"' || token[0] == '\''
		switch {
		case token == "\n":
			line++
		case token == "prefix_rule":
			words, argument, decision, start, depth = nil, "pattern", allow, line, 0
		case start == 0 || token[0] == '#' || token == "(":
		case token == "[":
			if depth++; depth == 2 && argument == "pattern" {
				words = append(words, nil)
			}
		case token == "]":
			depth--
		case token == ")":
			d.addPrefixRule(words, decision, start)
			start = 0
		case !isText:
			argument = token
		case argument == "decision" || argument == "pattern" && depth == 0:
			decision = token[1 : len(token)-1]
		case argument == "pattern" && depth == 1:
			words = append(words, []string{token[1 : len(token)-1]})
		case argument == "pattern" && len(words) > 0:
			words[len(words)-1] = append(words[len(words)-1], token[1:len(token)-1])
		}
	}
	return []*draft{d}
}

func (d *draft) addPrefixRule(words [][]string, decision string, line int) {
	if len(words) == 0 || effects[decision] == "" || slices.ContainsFunc(words, func(choices []string) bool { return len(choices) == 0 }) {
		d.addProblem(d.File, line, "syntax", true,
			"this rule's pattern or decision is not written out, and was not checked; write both as plain texts")
		return
	}
	for _, prefix := range prefixes(words) {
		rule := newRule(effects[decision], "prefix_rule("+prefix+")", "shell", prefix, true)
		rule.Location = sdk.Location{File: d.File, Line: line}
		d.Rules = append(d.Rules, rule)
	}
}
