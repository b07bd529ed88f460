package reach

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func readCommand(s scope, c call) { s.run(c.operands) }

func readUnknown(s scope, c call) {
	s.Doubt("what %s runs cannot be followed", c.name)
	s.arguments(c.name, c.operands)
}

func readNoOperand(s scope, c call) {
	if len(c.operands) > 0 {
		s.Doubt("%s has an argument that is not known", c.name)
		s.mentions(c.operands)
	}
}

func readEnv(s scope, c call) {
	if s.env = maps.Clone(s.env); c.has("-i --ignore-environment") {
		clear(s.env)
	}
	for _, name := range c.values("-u --unset") {
		delete(s.env, name)
	}
	set, words := map[string]string{}, c.operands
	for ; len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
		s.assign(set, words[0])
	}
	s.with(set).run(words)
}

// readSudo forgets the variables, as sudo does unless it is told not to.
func readSudo(s scope, c call) {
	if !c.has("-E --preserve-env") {
		s.env = map[string]string{}
	}
	readEnv(s, call{operands: c.operands})
}

func readVault(s scope, c call) {
	if s.Doubt("%s sets variables that are not at hand", c.name); len(c.operands) > 0 {
		s.run(c.operands)
	}
}

func readDotenv(s scope, c call) {
	if !slices.ContainsFunc(c.options, func(o option) bool { return o.role == envFile }) {
		s = s.withEnvFile(".env")
	}
	if len(c.operands) > 0 && c.operands[0] == "--" {
		c.operands = c.operands[1:]
	}
	s.run(c.operands)
}

func readShell(s scope, c call) {
	if !c.has("-c") || len(c.operands) == 0 {
		readScript(s, c)
		return
	}
	s.shellLine(c.operands[0])
	s.mentions(c.operands[1:])
}

var windowsProgram = lazyregexp.New(`(?i)^[a-z]:[/\\][^.":]*\.(?:bat|cmd|exe)$`)

// readCmd takes only a plain command, since the quoting of cmd.exe depends on who starts it.
func readCmd(s scope, c call) {
	words := c.operands
	for len(words) > 0 && isOneOf("/d /s /q", strings.ToLower(words[0])) {
		words = words[1:]
	}
	if len(words) < 2 || !strings.EqualFold(words[0], "/c") {
		readUnknown(s, c)
		return
	}
	words = words[1:]
	text := strings.Join(words, " ")
	switch {
	case strings.ContainsAny(text, "&|<>^%!'\r\n") || len(words) > 1 && strings.Contains(text, `"`):
		s.Doubt("the line of cmd /c is more than one plain command")
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '&' || r == '|' }) {
			s.runSplit(part)
		}
	case len(words) == 1 && !windowsProgram().MatchString(text):
		s.runSplit(text)
	default:
		s.run(words)
	}
}

func (s scope) runSplit(text string) {
	words, err := launch.Split(text)
	if err != nil {
		s.Doubt("a command line cannot be split into words")
	}
	s.run(words)
}

func readWSL(s scope, c call) {
	s = s.elsewhere("wsl")
	for _, dir := range c.values("--cd") {
		s = s.in(dir)
	}
	if c.has("-e --exec") {
		s.run(c.operands)
		return
	}
	// Windows quotes a word that has a space, and a shell then reads the line.
	words := slices.Clone(c.operands)
	for i, word := range words {
		if strings.ContainsAny(word, " \t") {
			words[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
		}
	}
	s.shellLine(strings.Join(words, " "))
}

var harmlessForSSH = lazyregexp.New(`(?i)^(BatchMode|StrictHostKeyChecking|ConnectTimeout|ServerAlive\w+|LogLevel|IdentitiesOnly|` +
	`IdentityFile|UserKnownHostsFile|RequestTTY|Port|User)[= ]`)

func readSSH(s scope, c call) {
	for _, setting := range c.values("-o") {
		if !harmlessForSSH().MatchString(setting) {
			s.Doubt("a setting that ssh is given with -o is not known")
		}
	}
	for _, jumps := range c.values("-J") {
		s.address("ssh://" + jumps)
	}
	if len(c.operands) < 2 || strings.HasPrefix(c.operands[1], "-") {
		s.Doubt("ssh is not given a host and then a command")
		s.mentions(c.operands)
		return
	}
	host := s.address("ssh://" + strings.TrimPrefix(c.operands[0], "ssh://"))
	s.elsewhere("ssh://" + host).shellLine(strings.Join(c.operands[1:], " "))
}

func readRemote(s scope, c call) {
	if len(c.operands) == 0 {
		s.Doubt("%s is given no address", c.name)
		return
	}
	s.address(c.operands[0])
	c.operands = slices.DeleteFunc(slices.Clone(c.operands[1:]), func(word string) bool { return port().MatchString(word) })
	readNoOperand(s, c)
}

// readTarget is for a bridge that takes an address or a command.
func readTarget(s scope, c call) {
	if len(c.operands) > 0 && startsWithScheme().MatchString(c.operands[0]) {
		readRemote(s, c)
	} else {
		s.run(c.operands)
	}
}

func readOurProxy(s scope, c call) {
	for _, joined := range c.values("--wrap") {
		if joined != "" {
			c.operands = append([]string{joined}, c.operands...)
		}
	}
	if line := WithRunner(c.operands); line != nil {
		s.run(line)
	} else if len(c.operands) == 1 && !startsWithScheme().MatchString(c.operands[0]) {
		s.runSplit(c.operands[0])
	} else {
		readTarget(s, c)
	}
}

func readServerFile(s scope, c call) {
	if len(c.operands) > 0 && startsWithScheme().MatchString(c.operands[0]) {
		readRemote(s, c)
		return
	}
	if len(c.operands) > 0 && !strings.Contains(c.operands[0], ".py") {
		s.Doubt("%s is given a config, which cannot be followed", c.name)
	}
	readScript(s, c)
}

// readSmithery names the server. Smithery's registry decides whether it is hosted or fetched.
func readSmithery(s scope, c call) {
	if len(c.operands) == 0 || !npmName().MatchString("@"+strings.TrimPrefix(c.operands[0], "@")) && !npmName().MatchString(c.operands[0]) {
		s.Doubt("%s is not given the name of a server", c.name)
		return
	}
	name := c.operands[0]
	if strings.Contains(name, "/") {
		name = "@" + strings.TrimPrefix(name, "@")
	}
	s.checkFamily(c, "SMITHERY_ REGISTRY_ENDPOINT", "SMITHERY_API_KEY")
	s.addPackage(c, c.operands[0], sdk.Package{Ecosystem: sdk.EcosystemSmithery, Name: name, Registry: "registry.smithery.ai"})
	c.operands = c.operands[1:]
	readNoOperand(s, c)
}
