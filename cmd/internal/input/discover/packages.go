package discover

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// runner is a program that fetches a package and runs it. This table gives a config's one package as it is written, on which pins,
// fingerprints and servers' names rest. Package reach finds all that an entry reaches.
type runner struct {
	commands []string // each is a program and its subcommands
	// packageFlags name the package, and valueFlags take some other value.
	packageFlags, valueFlags string
	// switches, if set, lists the flags without a value, and every other flag takes one.
	switches string
	spec     *regexp.Regexp // groups: name, version
}

var runners = []runner{
	{
		commands:     []string{"npx", "bunx", "pnpx", "pnpm dlx", "yarn dlx", "bun x", "npm exec", "npm x"},
		packageFlags: "-p --package",
		valueFlags:   "--registry --cache --prefix --userconfig --node-options --loglevel -w --workspace",
		spec:         regexp.MustCompile(`^(@?[^@]+)(?:@(.+))?$`),
	},
	{
		commands:     []string{"uvx", "uv tool run", "pipx run"},
		packageFlags: "--from --spec",
		valueFlags: "-p --python -w --with --with-editable --with-requirements -c --constraints --index -i --index-url " +
			"--extra-index-url --default-index --directory --project --env-file --cache-dir --refresh-package --prerelease",
		spec: regexp.MustCompile(`^([^@=<>~!\[]+)(?:\[.*\])?(?:@|==)?(.*)$`),
	},
	{
		commands: []string{"docker run", "podman run", "docker container run"},
		switches: "-i -t -it -ti -d -q -P --interactive --tty --detach --rm --init --privileged --read-only --quiet --no-healthcheck",
		spec:     regexp.MustCompile(`^(.+?)(?:[:@]([^/]+))?$`),
	},
}

// unwrapped drops the programs that only start another.
func unwrapped(line []string) []string {
	rest := line[1:]
	switch program := line[0]; {
	case program == "cmd" && len(rest) > 0 && strings.EqualFold(rest[0], "/c"):
		rest = rest[1:]
	case program == "env" || program == "wsl" || program == "exec":
		for len(rest) > 0 && (strings.Contains(rest[0], "=") || slices.Contains([]string{"-e", "--exec", "-i", "--"}, rest[0])) {
			rest = rest[1:]
		}
	case isShellScript(line):
		rest, _ = launch.Split(rest[1]) // a script that cannot be split names no package
	default:
		return line
	}
	if len(rest) == 0 {
		return line
	}
	return unwrapped(append([]string{reach.ProgramName(rest[0])}, rest[1:]...))
}

func isShellScript(line []string) bool {
	return len(line) == 3 && slices.Contains([]string{"sh", "bash", "zsh"}, line[0]) &&
		slices.Contains([]string{"-c", "-lc", "-ic"}, line[1])
}

// findRunner returns the runner of a command, and the arguments after its subcommands.
func findRunner(command string, args []string) (*runner, []string) {
	line := unwrapped(append([]string{reach.ProgramName(command)}, args...))
	for i := range runners {
		for _, known := range runners[i].commands {
			if words := strings.Fields(known); len(line) >= len(words) && slices.Equal(line[:len(words)], words) {
				return &runners[i], line[len(words):]
			}
		}
	}
	return nil, nil
}

// MayInstallFirst reports whether the command may download or build the server before it starts it.
func (l Launch) MayInstallFirst() bool {
	runner, _ := findRunner(l.Command, l.Args)
	builds := l.StartsContainer() || slices.Contains([]string{"uv", "go", "cargo", "deno"}, reach.ProgramName(l.Command))
	return runner != nil || builds && slices.Contains(l.Args, "run")
}

func packageOf(command string, args []string) (name, version string) {
	runner, rest := findRunner(command, args)
	if runner == nil {
		return "", ""
	}
	spec := runner.findSpec(rest)
	if groups := runner.spec.FindStringSubmatch(spec); groups != nil && !strings.Contains(spec, "://") {
		return groups[1], groups[2]
	}
	return spec, ""
}

func (r *runner) findSpec(args []string) string {
	isOneOf := func(flags, flag string) bool { return slices.Contains(strings.Fields(flags), flag) }
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		switch {
		case !strings.HasPrefix(flag, "-"):
			return args[i]
		case isOneOf(r.packageFlags, flag) && (joined || i+1 < len(args)):
			return cmp.Or(value, args[min(i+1, len(args)-1)])
		case !joined && (isOneOf(r.valueFlags, flag) || r.switches != "" && !isOneOf(r.switches, flag)):
			i++
		}
	}
	return ""
}
