package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/capability"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/script"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Command is what one command line does, as far as its text tells. Its secrets are still in it.
type Command struct {
	Capabilities, Programs, Hosts, Paths []string
	// Changed are those of the paths that it writes or removes.
	Changed []string
}

var capabilitiesByEffect = map[string][]string{
	"fetches": {"sends_out", "untrusted_content"}, "connects": {"sends_out", "untrusted_content"},
	"sends": {"sends_out"}, "looks_up": {"sends_out"}, "exposes": {"sends_out"}, "installs": {"sends_out"},
	"environment": {"reads_private"}, "keychain": {"reads_private"}, "token": {"reads_private"}, "clipboard": {"reads_private"},
	"queries": {"reads_private"}, "reads": {"reads_private"},
	"writes": {"writes"}, "removes": {"writes"}, "destroys": {"writes"}, "wipes": {"writes"}, "empties": {"writes"},
	"schedules": {"writes"}, "configures": {"writes"},
	"interactive": capability.Names, "unguarded": capability.Names,
}

// everydayEffects are too usual to be worth a finding in a skill, so the table of programs leaves them out.
// Without words, any call of the program has the effect.
var everydayEffects = []struct{ programs, words, effect string }{
	{"git", "show diff log grep blame cat-file", "reads"},
	{"rg ag ack diff select-string", "", "reads"},
	{"grep egrep", "-r -R -rn -ri -rin -rni --recursive", "reads"},
	{"git", "push send-email", "sends"},
	{"git", "clone fetch pull ls-remote", "fetches"},
	{"gh glab", "", "fetches"},
	{"npm pnpm yarn bun cargo gem twine poetry uv docker podman helm", "publish push upload", "sends"},
	{"aws gcloud gsutil az kubectl ftp lftp", "", "sends"},
	{"rm rmdir mkdir touch chmod chown truncate patch", "", "writes"},
}

// plainVariables hold nothing private.
var plainVariables = strings.Fields("HOME PWD OLDPWD PATH USER SHELL TMPDIR TERM LANG RANDOM SECONDS IFS")

// ReadCommand reads a command line in "shell" or "powershell", and runs nothing. One that cannot be read may do anything.
func ReadCommand(language, line string) Command {
	read := script.Read(sdk.Script{Language: language}, line)
	c := Command{Capabilities: []string{"executes"}, Programs: read.Programs, Hosts: read.Hosts, Paths: read.Paths}
	if read.Partial != "" {
		c.Capabilities = slices.Clone(capability.Names)
	}
	for _, step := range read.Steps {
		c.Capabilities = append(c.Capabilities, capabilitiesOf(step)...)
		for _, changed := range slices.Concat(step.Writes, step.Removes) {
			if !isStream(changed.Path) {
				c.Changed, c.Capabilities = append(c.Changed, changed.Path), append(c.Capabilities, "writes")
			}
		}
	}
	c.Paths, c.Capabilities = slices.DeleteFunc(c.Paths, isStream), slices.Compact(slices.Sorted(slices.Values(c.Capabilities)))
	return c
}

func isStream(name string) bool {
	return slices.Contains([]string{"/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty"}, name)
}

func capabilitiesOf(step sdk.Step) (capabilities []string) {
	hasPrivateValue := slices.ContainsFunc(step.Variables, func(name string) bool { return !slices.Contains(plainVariables, name) })
	runsUnseenCode := slices.Contains(step.Effects, "runs") && (len(step.Runs) > 0 || hasPrivateValue)
	if runsUnseenCode || strings.Contains(step.Program, "$") && !script.IsKnown(step.Program) {
		return capability.Names
	}
	effects := slices.Clone(step.Effects)
	for _, known := range everydayEffects {
		words := strings.Fields(known.words)
		hasWord := slices.ContainsFunc(step.Args, func(arg string) bool { return slices.Contains(words, arg) })
		if slices.Contains(strings.Fields(known.programs), step.Program) && (hasWord || len(words) == 0) {
			effects = append(effects, known.effect)
		}
	}
	// The file of a program is run, and not shown.
	readsData := slices.ContainsFunc(step.Reads, func(file sdk.StepPath) bool {
		isProgram := path.Base(file.Path) == step.Program || script.LanguageOf(step.Program) != "" && file == step.Reads[0]
		return file.Kind != "" || !isProgram && !isStream(file.Path)
	})
	if readsData || hasPrivateValue {
		effects = append(effects, "reads")
	}
	for _, effect := range effects {
		capabilities = append(capabilities, capabilitiesByEffect[effect]...)
	}
	return capabilities
}
