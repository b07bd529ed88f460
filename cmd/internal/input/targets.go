package input

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// Takes says what a command can do with its targets. The zero value is for a command that measures one server.
type Takes struct {
	// Several is for a command that takes in a whole setup, with its skills and plugins.
	Several bool
	// Inventories and Runs are judged again as they are. Otherwise a run folder stands for its dumps.
	Inventories, Runs bool
	// OnlyCode starts nothing outside the sandbox.
	OnlyCode bool
	// OnlyInstalled is for a command that acts on a setup, of which a package is no part.
	OnlyInstalled bool
}

// AddTargets takes a command's arguments. dash is the number of them before "--", or -1.
func (s *Sources) AddTargets(args []string, dash int, takes Takes) error {
	if dash < 0 {
		dash = len(args)
	}
	if s.takesOne, s.takesNoRemote = !takes.Several, takes.OnlyCode; s.takesOne && startsCommand(args, takes) {
		dash = 0
	}
	// What follows a package is its arguments, which must not be taken for a command of their own.
	if s.takesOne && len(args) > 1 && isPackage(args[0]) && !isPackage(args[1]) {
		dash = 1
	}
	if 0 < dash && dash < len(args) && isPackage(args[dash-1]) {
		if err := s.addPackage(args[dash-1], args[dash:]); err != nil {
			return err
		}
		args, dash = args[:dash-1], dash-1
	}
	targets, words := args[:dash], args[dash:]
	if !startsCommand(words, takes) {
		targets, words = args, nil
	}
	targets, dash = s.takeTrees(targets, dash, len(words) > 0, takes)
	for i, target := range targets {
		if i+1 < dash && IsBareWord(target) && isInstalled(target) {
			return fmt.Errorf("%s is a program, and what follows it may be its arguments or more targets; "+
				"quote its command line, put -- before it, or name it with --stdio", target)
		}
		if err := s.addTarget(target, takes); err != nil {
			return err
		}
	}
	if len(words) > 0 {
		s.addTyped(words)
	}
	if takes.OnlyInstalled && s.HasPackages() {
		return errors.New("this command acts on servers that are configured, and a package is not; name a config, or vet it with " +
			"mcp-checkup scan")
	}
	if len(s.Folders) > 0 && !s.NoConnect && (len(slices.Concat(s.Configs, s.Commands, s.HTTP, s.SSE)) > 0 || s.HasPackages()) {
		return errors.New("a folder is scanned without starting any server; add --no-connect, or scan the servers in a run of their own; " +
			"to find a server's tools in the folder, name it with --source")
	}
	s.NoConnect = s.NoConnect || len(s.Folders) > 0
	return nil
}

// startsCommand tells the words of one command line from several targets.
func startsCommand(words []string, takes Takes) bool {
	switch {
	case len(words) < 2 || takes.OnlyCode || discover.IsURL(words[0]) || isPackage(words[0]):
		return false
	case !hasFolder(words[0]) && isInstalled(words[0]):
		// A project may well have a folder named docker or python.
		return !takes.Several || slices.ContainsFunc(words, func(word string) bool { return !store.IsFolder(word) })
	case store.Exists(words[0]):
		return isProgram(words[0])
	}
	return !isNamedAsData(words[0]) && !strings.ContainsAny(words[0], " \t")
}

func (s *Sources) addTarget(target string, takes Takes) error {
	switch {
	case strings.TrimSpace(target) == "":
		return errors.New("a target is empty; name a URL, a command line, a file or a folder")
	case store.IsFolder(target):
		return s.addFolder(target, takes)
	case store.Exists(target):
		return s.addFile(target, takes)
	case isPackage(target):
		return s.addPackage(target, nil)
	case takes.OnlyCode && (discover.IsURL(target) || isCommandLine(target)):
		return errors.New("the target is a URL or a command line, " + runsNothing)
	case discover.IsURL(target):
		s.HTTP = append(s.HTTP, target)
		return nil
	}
	return s.addCommandLine(target, takes)
}

const runsNothing = "and this command starts only a package, in the sandbox; name that, its source or a dump, or use mcp-checkup analyze"

// addCommandLine takes a target that is no file, which may be because it is mistyped.
func (s *Sources) addCommandLine(line string, takes Takes) error {
	words, err := launch.Split(line)
	if isCommandLine(line) && !takes.OnlyCode {
		s.Commands = append(s.Commands, line)
		return nil
	}
	// One server that is not installed is reported as a failed start.
	isPath := takes.OnlyCode || takes.Several || strings.HasSuffix(line, "/") || strings.HasSuffix(line, ".py") && len(words) < 2
	hasSettings := strings.Contains(line, " -") || strings.Contains(line, "=") || strings.Contains(line, "://")
	if isPath || isNamedAsData(line) && !hasSettings {
		_, err := os.Stat(line)
		if hasSettings {
			line = "a target that is not shown, as it may hold a secret"
		}
		return fmt.Errorf("%s: %w; check the path, or name a URL or the command line of an installed program", line, errors.Unwrap(err))
	}
	if err != nil {
		return err
	}
	if isNamedAsData(words[0]) || hasFolder(words[0]) && store.Exists(words[0]) {
		return fmt.Errorf("%s is no program, and so takes no arguments; name it alone, or start the line with what runs it", words[0])
	}
	s.Commands = append(s.Commands, line)
	return nil
}

// addTyped takes a URL, a command line, or the words of one, and looks at no file.
func (s *Sources) addTyped(words []string) {
	switch {
	case len(words) > 1:
		s.Commands = append(s.Commands, launch.Join(words))
	case discover.IsURL(words[0]):
		s.HTTP = append(s.HTTP, words[0])
	default:
		s.Commands = append(s.Commands, words[0])
	}
}

// IsBareWord is true for a word that only PATH could give a meaning, such as a mistyped command.
func IsBareWord(word string) bool {
	return word != "" && !strings.ContainsAny(word, " \t:") && !hasFolder(word) &&
		!isNamedAsData(word) && !strings.HasSuffix(word, ".py") &&
		!isPackage(word) && (!store.Exists(word) || isProgram(word))
}

// isCommandLine is true if the line starts with a program that is here.
func isCommandLine(line string) bool {
	words, err := launch.Split(line)
	if err != nil || isNamedAsData(words[0]) {
		return false
	}
	if hasFolder(words[0]) && store.Exists(words[0]) {
		return isProgram(words[0])
	}
	return isInstalled(words[0])
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil && !isNamedAsData(program)
}

func hasFolder(path string) bool { return strings.ContainsAny(path, "/"+string(filepath.Separator)) }

func isBundle(path string) bool { return store.HasExtension(path, ".mcpb", ".dxt") }

func isNamedAsData(path string) bool {
	return isBundle(path) ||
		store.HasExtension(path, ".json", ".jsonc", ".json5", ".jsonl", ".toml", ".yaml", ".yml", ".md", ".txt", ".code-workspace")
}
