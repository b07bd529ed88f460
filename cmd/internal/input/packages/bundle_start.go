package packages

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
)

// bundleLaunch is how a bundle's manifest starts it on this system.
type bundleLaunch struct {
	folder  string
	options configfile.Node
	command string
	args    []string
	env     map[string]string
	decoys  []Variable
}

var (
	bundlePlaceholder = lazyregexp.New(`\$\{([^{}]+)\}`)
	pythonCommand     = lazyregexp.New(`^(?:python[\d.]*|py)$`)
)

// readLaunch follows the reference implementation, in which an override replaces a member whole.
func readLaunch(manifest configfile.Node, folder string) *bundleLaunch {
	l := &bundleLaunch{folder: folder, options: manifest.Get("user_config"), env: map[string]string{}}
	server := manifest.Get("server")
	config := server.Get("mcp_config")
	member := func(name string) configfile.Node {
		if override := config.Get("platform_overrides").Get(nodeOS()).Get(name); !override.IsAbsent() {
			return override
		}
		return config.Get(name)
	}
	l.command, _ = l.expand(member("command").Text())
	for _, arg := range member("args").Elements() {
		value, _ := l.expand(arg.Text())
		if strings.HasPrefix(value, "-") && strings.HasSuffix(value, "=") && strings.HasPrefix(arg.Text(), value+"${") {
			continue // --option= for a value that was not set
		} else if value != "" || arg.Text() == "" {
			l.args = append(l.args, value)
		} else if last := len(l.args) - 1; last >= 0 && strings.HasPrefix(l.args[last], "-") && !strings.Contains(l.args[last], "=") &&
			!l.isList(arg.Text()) {
			l.args = l.args[:last] // the option of a value that was not set
		}
	}
	for _, variable := range member("env").Members() {
		switch value, isDecoy := l.expand(variable.Text()); {
		case !variableName().MatchString(variable.Key) || variable.Key == "PATH":
		case isDecoy:
			l.decoys = append(l.decoys, Variable{Name: variable.Key})
		case value != "":
			l.env[variable.Key] = value
		}
	}
	if entry := server.Get("entry_point").Text(); l.command == "" && entry != "" {
		entry, _ = l.expand(entry)
		if kind := server.Get("type").Text(); kind == "binary" {
			l.command = entry
		} else {
			l.command, l.args = strings.Replace(kind, "uv", "python", 1), append([]string{entry}, l.args...)
		}
	}
	return l
}

func (l *bundleLaunch) isList(text string) bool {
	return l.options.Get(strings.TrimSuffix(strings.TrimPrefix(text, "${user_config."), "}")).Get("multiple").IsTrue()
}

// expand also says whether the text holds a value that only the user could give.
func (l *bundleLaunch) expand(text string) (expanded string, isDecoy bool) {
	expanded = bundlePlaceholder().ReplaceAllStringFunc(text, func(placeholder string) string {
		key, isOption := strings.CutPrefix(placeholder[2:len(placeholder)-1], "user_config.")
		if !isOption {
			return l.place(placeholder)
		}
		option := l.options.Get(key)
		kind, usual := option.Get("type").Text(), append(option.Get("default").Texts(), "")[0]
		isRequired, isSensitive := option.Get("required").IsTrue(), option.Get("sensitive").IsTrue()
		switch {
		case kind == "directory" && !strings.HasPrefix(usual, "${__dirname}"):
			return ScratchFolder
		case usual != "" && !isSensitive:
			return bundlePlaceholder().ReplaceAllStringFunc(usual, l.place)
		case !isRequired && !isSensitive:
			return ""
		case kind == "number":
			return cmp.Or(option.Get("min").Text(), "1")
		case kind == "boolean":
			return "false"
		}
		isDecoy = true
		return placeholderValue
	})
	return strings.ReplaceAll(expanded, "\x00", ""), isDecoy
}

func (l *bundleLaunch) place(placeholder string) string {
	switch placeholder {
	case "${__dirname}":
		return l.folder
	case "${/}", "${pathSeparator}":
		return string(filepath.Separator)
	case "${HOME}", "${DESKTOP}", "${DOCUMENTS}", "${DOWNLOADS}":
		return ScratchFolder
	}
	return placeholder
}

// anchored makes the path of a file of the bundle absolute, as the server starts in a scratch folder.
func (l *bundleLaunch) anchored(word string) string {
	if file := filepath.Join(l.folder, word); filepath.IsLocal(word) && isFile(file) {
		return file
	}
	return word
}

// startBundle sets the steps of an unpacked bundle, or says why it has none.
func (f *Fetched) startBundle(ctx context.Context, manifest configfile.Node, target Target, into string) error {
	l := readLaunch(manifest, f.Source)
	for i, arg := range l.args {
		if strings.ContainsAny(arg, "./") {
			l.args[i] = l.anchored(arg)
		}
	}
	l.args, f.Variables = append(l.args, target.Args...), l.decoys
	format := field(manifest, "manifest_version", "dxt_version").Text()
	platforms, program := manifest.Get("compatibility").Get("platforms").Texts(), reach.ProgramName(l.command)
	own := filepath.Clean(l.command)
	if !filepath.IsAbs(own) {
		own = filepath.Join(f.Source, own)
	}
	fetches := reach.Of(reach.Entry{Command: l.command, Args: l.args}).Packages
	switch isOwn := store.IsInside(own, f.Source) && isFile(own); {
	case !slices.Contains([]string{"", "0.1", "0.2", "0.3", "0.4"}, format):
		f.CannotStart = fmt.Sprintf("its manifest has the version %.20q, and only 0.1 to 0.4 are known; update mcp-checkup", format)
	case platforms != nil && !slices.Contains(platforms, nodeOS()):
		f.CannotStart = fmt.Sprintf("it is made for %.60q; vet it on that system", strings.Join(platforms, ", "))
	case l.command == "":
		f.CannotStart = `its manifest has neither a "command" nor an "entry_point"; tell its authors`
	case isOwn:
		f.Start = Step{Name: program, Program: own, Args: l.args}
		if err := os.Chmod(own, 0o700); err != nil { // a zip from Windows has no modes
			return err
		}
		if node, err := findNode(ctx, into, ""); err == nil { // for a script that starts it
			f.Runtime, f.Start.Env = node.paths(), map[string]string{"PATH": node.bin}
		}
	case program == "node":
		node, err := findNode(ctx, into, "")
		if err != nil {
			f.CannotStart = err.Error()
			break
		}
		f.Runtime = node.paths()
		f.Start = Step{Name: program, Program: node.Program, Args: l.args, Env: map[string]string{"PATH": node.bin}}
	case pythonCommand().MatchString(program) || program == "uv" && slices.Contains(l.args, "run"):
		target, args := l.forPython(program, target)
		if err := preparePython(ctx, f, target, into, args); err != nil {
			return err
		}
	case len(fetches) > 0:
		f.CannotStart = fmt.Sprintf("it fetches %.100q when it starts, and the sandbox has no network; vet that package", fetches[0].Name)
	case slices.Contains([]string{"sh", "bash"}, program):
		f.Start = Step{Name: program, Program: program, Args: l.args} // the system's, whatever path the manifest gives
	default:
		f.CannotStart = fmt.Sprintf("it is started by %.60q, which is not in the bundle; if you trust it, name that command", program)
	}
	if len(fetches) > 0 && f.Start.Program == "" {
		addUnknown(&f.Release, "dependencies", fmt.Sprintf("it fetches %.100q when it starts", fetches[0].Name))
	}
	maps.Copy(l.env, f.Start.Env)
	f.Start.Env, f.Start.Dir = l.env, ""
	return ctx.Err()
}

// forPython returns the arguments of Python. They are nil if uv is to run one of the project's scripts, which the target then names.
func (l *bundleLaunch) forPython(program string, target Target) (Target, []string) {
	if program != "uv" {
		return target, append([]string{}, l.args...)
	}
	words := l.args[slices.Index(l.args, "run")+1:]
	withValue := strings.Fields("--directory --project --with --with-requirements --python -p --extra --group --package --env-file")
	for len(words) > 0 && strings.HasPrefix(words[0], "-") && words[0] != "-m" {
		if slices.Contains(withValue, words[0]) && len(words) > 1 {
			words = words[1:]
		}
		words = words[1:]
	}
	switch {
	case len(words) == 0:
		return target, nil
	case pythonCommand().MatchString(words[0]):
		return target, words[1:]
	case words[0] == "-m" || strings.HasSuffix(words[0], ".py"):
		return target, words
	}
	target.Program, target.Args = words[0], words[1:]
	return target, nil
}
