package discover

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// variableKinds is the set of forms of reference that a client expands. It leaves any other as it is.
type variableKinds uint16

const (
	shellVariables   variableKinds = 1 << iota // ${NAME} and ${NAME:-default}
	envVariables                               // ${env:NAME}
	editorVariables                            // ${workspaceFolder}, ${userHome} and their kin
	inputVariables                             // ${input:id}
	bareVariables                              // $NAME
	braceVariables                             // {env:NAME}
	secretVariables                            // ${{ secrets.NAME }}
	percentVariables                           // %NAME%, in "env" on Windows
	entryVariables                             // the entry's own variables, in its URL and headers
	fileVariables                              // ${file:PATH}, or {file:PATH} with braceVariables
	nameVariables                              // NAME, as a whole value in "env", if that variable is set
	emptyIsSet                                 // an empty variable does not take the default
)

var (
	enclosedVariable = lazyregexp.New(`\$\{\{[^}]+\}\}|\$\{[^}]+\}|\{env:[^}]+\}|` + fileReference().String())
	anyVariable      = lazyregexp.New(enclosedVariable().String() + `|\$[A-Za-z_]\w*`)
	percentVariable  = lazyregexp.New(`%(\w+)%`)
	shellName        = lazyregexp.New(`^[A-Za-z_]\w*$`)
	notInEnvName     = lazyregexp.New(`[^A-Z0-9]`)
)

const separator = string(filepath.Separator)

// expander fills in the variables of one entry.
type expander struct {
	machine Machine
	entry   entry
	// blind keeps the user's variables out of an entry that is not trusted.
	blind       bool
	environment environment
	// keepsUnsure leaves a reference in place where the client may have a value that is not seen here.
	keepsUnsure bool

	substituted, shownFolders map[string]string
	unset                     []string
	// missing explains each value that is not available.
	missing []string
}

// replace hands each reference of a form that the client knows to value, as the NAME of ${NAME}.
func (e *expander) replace(text string, value func(name string) (string, bool)) string {
	return anyVariable().ReplaceAllStringFunc(text, func(reference string) string {
		var name string
		switch {
		case strings.HasPrefix(reference, "${"):
			name = reference[2 : len(reference)-1]
		case reference[0] == '{' && e.has(braceVariables):
			name = reference[1 : len(reference)-1]
		case reference[0] == '$' && e.has(bareVariables):
			name = reference[1:]
		default:
			return reference
		}
		if replacement, known := value(name); known {
			return replacement
		}
		return reference
	})
}

// expand returns the text that the server gets.
func (e *expander) expand(text string) string {
	return e.replace(text, func(name string) (string, bool) {
		if value, known := e.folderVariable(name); known {
			return value, true
		}
		value, known := e.valueVariable(name)
		return value, known && (!e.keepsUnsure || value != "" && !e.blind)
	})
}

// expandArg gives an argument for each value of an extension's option that stands alone.
func (e *expander) expandArg(text string) []string {
	if name, ok := strings.CutPrefix(text, "${"); ok && strings.HasSuffix(name, "}") {
		if values, known := e.option(name[:len(name)-1]); known {
			return values
		}
	}
	return []string{e.expand(text)}
}

// expandFromEnv fills in the URL and headers from the variables that the entry itself declares.
func (e *expander) expandFromEnv(launch *Launch) {
	declared := func(name string) (string, bool) {
		if value := launch.Env[strings.TrimSpace(name)]; value != nil {
			return *value, true
		}
		return "", false
	}
	launch.URL = e.replace(launch.URL, declared)
	for name, value := range launch.Headers {
		launch.Headers[name] = e.replace(value, declared)
	}
}

// respell turns %NAME% and a lone NAME into ${NAME}, so that every rule about references covers them.
func (e *expander) respell(env map[string]*scalar) {
	for _, value := range env {
		if value != nil && e.has(percentVariables) && e.machine.OS == "windows" {
			*value = scalar(percentVariable().ReplaceAllString(string(*value), "$${$1}"))
		}
		if value != nil && e.has(nameVariables) && shellName().MatchString(string(*value)) {
			if _, isSet := e.lookUp(string(*value)); isSet {
				*value = "${" + *value + "}"
			}
		}
	}
}

// show expands only the folders, since any other value may be a secret.
func (e *expander) show(text string) string {
	return e.replace(text, func(name string) (string, bool) {
		folder, isKnown := e.folderVariable(name)
		if isKnown && len(folder) > 1 {
			e.shownFolders[name] = folder
		}
		return folder, isKnown
	})
}

// showArg also shows an extension's settings that are no secret, and the home as ~, so that a check knows it wherever it is.
func (e *expander) showArg(text string) []string {
	shown := []string{text}
	optionName := strings.TrimSuffix(strings.TrimPrefix(text, "${"), "}")
	if option, declared := e.entry.options[optionName]; declared && !option.secret && !option.unknown {
		shown = slices.Clone(option.values)
	}
	for i, value := range shown {
		if shown[i] = e.show(value); shown[i] != value && filepath.Clean(shown[i]) == e.machine.Home {
			shown[i] = "~"
		}
	}
	return shown
}

// showOwnFolders expands only the folders of a plugin, and leaves the rest to a shell.
func (e *expander) showOwnFolders(text string) string {
	return e.replace(text, func(name string) (string, bool) { return e.entry.folders[name], e.entry.folders[name] != "" })
}

// usesWorkspace reports whether a text depends on the working directory.
func (e *expander) usesWorkspace(text string) bool {
	return workspaceReference().MatchString(e.replace(text, func(name string) (string, bool) { return "${" + name + "}", true }))
}

func (e *expander) has(kind variableKinds) bool {
	return cmp.Or(e.entry.variables, e.entry.shape.variables)&kind != 0
}

func (e *expander) folderVariable(name string) (value string, known bool) {
	if value = e.entry.folders[name]; value == "" && e.has(editorVariables) {
		project := e.entry.project
		value = map[string]string{
			"workspaceFolder": project, "workspaceRoot": project, "workspaceFolderBasename": filepath.Base(project),
			"userHome": e.machine.Home, "pathSeparator": separator, "/": separator,
		}[name]
	}
	return value, value != ""
}

func (e *expander) valueVariable(reference string) (value string, known bool) {
	if values, known := e.option(reference); known {
		return strings.Join(values, ","), true
	}
	if name, ok := strings.CutPrefix(strings.Trim(reference, "{ }"), "secrets."); ok && e.has(secretVariables) {
		return e.secret(name)
	}
	if name, ok := strings.CutPrefix(reference, "env:"); ok && e.has(envVariables|braceVariables) {
		value, _ := e.named(name)
		return value, !e.blind
	}
	if path, ok := strings.CutPrefix(reference, "file:"); ok && e.has(fileVariables) {
		return e.fileValue(path)
	}
	if id, ok := strings.CutPrefix(reference, "input:"); ok && e.has(inputVariables) {
		return e.input(id)
	}
	name, fallback, hasFallback := strings.Cut(reference, ":-")
	if !e.has(shellVariables) || !shellName().MatchString(name) {
		return "", false
	}
	value, isSet := e.lookUp(name)
	if value == "" && hasFallback && (!isSet || !e.has(emptyIsSet)) {
		e.substituted[name] = fallback
		return fallback, true
	}
	if !isSet {
		e.noteUnset(name)
	}
	return value, isSet
}

func (e *expander) lookUp(name string) (string, bool) {
	if e.blind {
		return "", false
	}
	value, isSet := e.environment.overShell[name]
	if !isSet {
		value, isSet = e.machine.LookupEnv(name)
	}
	if !isSet {
		value, isSet = e.environment.underShell[name]
	}
	if isSet {
		e.substituted[name] = value
	}
	return value, isSet
}

// named looks up a variable that the entry needs.
func (e *expander) named(name string) (string, bool) {
	value, isSet := e.lookUp(name)
	if !isSet {
		e.noteUnset(name)
	}
	return value, isSet
}

// secret looks where Continue does on this machine. Only a project's own entries read its env files.
func (e *expander) secret(name string) (string, bool) {
	if e.blind {
		return "", false
	}
	paths := []string{below(e.machine.Home, ".continue/.env")}
	if e.entry.scope != sdk.ScopeUser {
		paths = append([]string{filepath.Join(e.entry.project, ".env"), filepath.Join(e.entry.project, ".continue", ".env")}, paths...)
	}
	for _, path := range paths {
		values, _ := readEnvFile(path)
		if value, isSet := values[name]; isSet {
			e.substituted[name+"_secret"] = value
			return value, true
		}
	}
	value, isSet := e.lookUp(name)
	if !isSet {
		e.missing = append(e.missing, needsInput("Continue", "${{ secrets."+name+" }}", name))
	}
	e.substituted[name+"_secret"] = value
	return value, isSet
}

func (e *expander) noteUnset(name string) {
	if !e.blind && !slices.Contains(e.unset, name) {
		e.unset = append(e.unset, name)
	}
}

// input answers a VS Code prompt. The editor keeps the real answers where no other program can read them.
func (e *expander) input(id string) (string, bool) {
	if value, isSet := e.lookUp(inputVariable(id)); isSet {
		return value, true
	}
	var inputs []struct {
		ID      string  `json:"id"`
		Default *scalar `json:"default"`
	}
	_ = e.entry.inputs.Decode(&inputs) // a malformed list declares no default
	for _, input := range inputs {
		if input.ID == id && input.Default != nil {
			e.substituted[id] = string(*input.Default)
			return string(*input.Default), true
		}
	}
	e.missing = append(e.missing, needsInput("VS Code", "${input:"+id+"}", inputVariable(id)))
	return "", false
}

func inputVariable(id string) string {
	return "MCP_CHECKUP_INPUT_" + notInEnvName().ReplaceAllString(strings.ToUpper(id), "_")
}

func needsInput(client, reference, variable string) string {
	return fmt.Sprintf("needs-input: only %s knows the answer to %s; set %s to give it", client, reference, variable)
}

// path expands a file's name, and makes it absolute from the entry's project.
func (e *expander) path(text string) string {
	path := e.expandHome(e.expand(text))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if p := e.entry.plugin; p != nil && p.anchorsPaths {
		return filepath.Join(p.Root, path)
	}
	return filepath.Join(e.entry.project, path)
}

func (e *expander) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok && e.machine.Home != "" {
		return filepath.Join(e.machine.Home, rest)
	}
	return path
}
