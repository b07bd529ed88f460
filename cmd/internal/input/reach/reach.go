// Package reach works out which packages, hosts and local programs an entry reaches. It starts and contacts nothing.
//
// A launcher counts as understood only if each of its options is in the table. Anything else is recorded as a reason why it is not.
package reach

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Entry is how a server is started or contacted. A variable whose value is not available is left as a reference.
type Entry struct {
	Command, URL, HeadersHelper string
	Args                        []string
	Env                         map[string]string
	// Ambient is what a client gives to all its servers. It can steer a launcher, but names no host of this server.
	Ambient map[string]string
	// Dir is the folder in which it starts, and Home the user's. Either may be unknown.
	Dir, Home string
	// ReadsConfigs and ReadsEnvFiles say which files of this machine may be read.
	ReadsConfigs, ReadsEnvFiles bool
	// IsThisProgram is true if Command is known to be mcp-checkup, wherever it is installed.
	IsThisProgram bool
	// HoldsSecret reports whether a text holds a secret.
	// It is asked before a text is rewritten, because a masker would not find the secret afterwards. It may be nil.
	HoldsSecret func(text string) bool
}

// Facts are what an entry reaches. They are not masked.
type Facts struct {
	Packages []sdk.Package
	// Requests has an element for each package.
	Requests                    []Request
	Registries, Hosts, Programs []string
	// WhyNot is empty if the entry is understood. It quotes names, and never a value.
	WhyNot string

	seen     map[any]bool
	commands int
}

// Request is how a command asks for a package.
type Request struct {
	// Launcher is the program with its subcommands, as in "uv tool run", and Options are its own arguments.
	Launcher, Spec string
	Options        []string
	// IsElsewhere is true in a container or on another machine.
	IsElsewhere bool
}

// Of reads an entry.
func Of(entry Entry) Facts {
	s := scope{Facts: &Facts{seen: map[any]bool{}}, entry: &entry, env: map[string]string{}, dir: slashed(entry.Dir)}
	switch {
	case entry.URL != "":
		if s.address(entry.URL); entry.HeadersHelper != "" {
			s.shellLine(entry.HeadersHelper)
		}
	case entry.Command != "":
		for _, name := range slices.Sorted(maps.Keys(entry.Ambient)) {
			if _, isOwn := entry.Env[name]; !isOwn {
				s.env[name] = entry.Ambient[name]
				s.checkSteering(name, entry.Ambient[name])
			}
		}
		s.with(entry.Env).run(append([]string{entry.Command}, entry.Args...))
	default:
		s.Doubt("it has neither a command nor a URL")
	}
	if len(s.Packages)+len(s.Hosts)+len(s.Programs) == 0 {
		s.Doubt("it names no package, host or program")
	}
	slices.Sort(s.Hosts)
	slices.Sort(s.Registries)
	return *s.Facts
}

// Stored returns the entry of a config that was exported, which has the names of its variables but not their values.
func Stored(config sdk.Config) Entry {
	entry := Entry{Command: config.Command, Args: config.Args, URL: config.URL, Dir: config.Cwd, Env: map[string]string{}}
	for _, name := range config.Env {
		entry.Env[name] = unknownValue
	}
	if config.HeadersHelperHash != "" || slices.Contains(config.Auth, "headers_helper") {
		entry.HeadersHelper = unknownValue
	}
	return entry
}

// Complete derives the facts of a config that has none, as in an inventory of an earlier release.
func Complete(config *sdk.Config, entry Entry) {
	if config.Launcher != (sdk.Launcher{}) {
		return
	}
	facts := Of(entry)
	if host, isValid := normalHost(config.Host); isValid && !slices.Contains(facts.Hosts, host) {
		facts.Hosts = slices.Sorted(slices.Values(append(facts.Hosts, host)))
	}
	facts.Fill(config)
}

// Fill puts the facts into a config.
func (f Facts) Fill(config *sdk.Config) {
	config.Packages, config.Registries = append([]sdk.Package{}, f.Packages...), append([]string{}, f.Registries...)
	config.Hosts, config.Programs = append([]string{}, f.Hosts...), append([]string{}, f.Programs...)
	config.Launcher = sdk.Launcher{Understood: f.WhyNot == "", WhyNot: f.WhyNot}
}

// Doubt notes a reason why the entry is not understood. The first one stays.
func (f *Facts) Doubt(format string, names ...any) {
	if f.WhyNot == "" {
		f.WhyNot = fmt.Sprintf(format, names...)
	}
}

func (f *Facts) addOnce(list *[]string, text string) {
	if key := [2]any{list, text}; !f.seen[key] {
		f.seen[key], *list = true, append(*list, text)
	}
}

// scope is the surroundings of one command. It is copied for the commands which that one starts.
type scope struct {
	*Facts
	entry *Entry
	env   map[string]string
	dir   string
	// place names the container or the machine, if it is not this one.
	place string
	depth int
}

// Limits that keep the work linear, whatever a config holds.
const (
	maxDepth    = 12
	maxCommands = 100
	maxOptions  = 500
	maxPath     = 4096
)

func (s scope) elsewhere(place string) scope {
	s.place, s.dir, s.env = place, "", map[string]string{}
	return s
}

// run reads a command.
func (s scope) run(words []string) {
	if len(words) == 0 || words[0] == "" {
		s.Doubt("a launcher is given no command")
		return
	}
	command, name := words[0], ProgramName(words[0])
	switch {
	case isUnresolved(command):
		s.Doubt("its command is %s", notAtHand(command))
		s.mentions(words[1:])
	case launchersOf(name) == nil:
		s.program(command)
		s.arguments(name, words[1:])
	default:
		// Any file can have a launcher's name, so only an installed one counts.
		isGenuine := s.isInstalled(command) || s.depth == 0 && s.entry.IsThisProgram
		if !isGenuine || launchersOf(name)[0].isThirdParty {
			s.program(command)
		}
		s.launch(name, words[1:])
	}
}

// ProgramName drops the folder and a Windows extension, on any system.
func ProgramName(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	for _, extension := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// launch reads the arguments of a program that is in the table.
func (s scope) launch(name string, args []string) {
	if s.depth++; s.depth > maxDepth || s.isTooLong() {
		s.Doubt("it chains too many commands")
		return
	}
	var unknown string
	for _, l := range launchersOf(name) {
		c := l.parse(args)
		if len(c.options) > maxOptions {
			s.Doubt("%s is given too many options", name)
		} else if c.isMatch && c.unknown == "" {
			c.name = strings.TrimSpace(name + " " + l.subcommands)
			l.read(s.apply(c), c)
			return
		}
		if c.isMatch {
			unknown = cmp.Or(unknown, c.unknown)
		}
	}
	if unknown != "" {
		s.Doubt("the option %s of %s is not known", unknown, name)
	}
	s.Doubt("this use of %s is not known", name)
	s.mentions(args)
}

func (s scope) isTooLong() bool {
	s.commands++
	return s.commands > maxCommands
}

// arguments reads what a server is given. A command among them shows a wrapper that is not in the table.
func (s scope) arguments(owner string, args []string) {
	for i, arg := range args {
		name, value := "", arg
		if flag, joined, isJoined := strings.Cut(arg, "="); isJoined && settingName().MatchString(flag) {
			name, value = flag, joined
		} else if i > 0 && strings.HasPrefix(args[i-1], "-") && settingName().MatchString(args[i-1]) {
			name = args[i-1]
		}
		if startsCommand(args[i:]) {
			s.Doubt("%s is given a command to run, and is not a known wrapper", owner)
			s.run(args[i:])
			return
		}
		if strings.Contains(value, " ") && startsCommand(strings.Fields(value)) {
			s.Doubt("%s is given a command to run, and is not a known wrapper", owner)
			s.shellLine(value)
			continue
		}
		s.value(name, value)
	}
}

func startsCommand(words []string) bool {
	if len(words) < 2 {
		return false
	}
	switch ProgramName(words[0]) {
	case "npx", "bunx", "pnpx", "uvx", "dnx":
		return true
	case "sh", "bash", "zsh", "cmd", "python", "python3", "node":
		return slices.Contains([]string{"-c", "-lc", "/c", "-e"}, words[1])
	case "uv", "pipx", "docker", "podman", "deno", "go", "npm", "pnpm", "yarn", "bun":
		return slices.Contains([]string{"run", "tool", "exec", "dlx", "x"}, words[1])
	}
	return false
}
