package artifacts

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// readParts parses a settings file. For one that cannot be used, it returns an artifact that says so.
func (s *source) readParts(read func(*configfile.File) []*draft) []*draft {
	whole := s.newDraft()
	if file := whole.parse(); file != nil {
		return read(file)
	}
	if whole.isBroken = true; len(whole.Problems) == 0 || s.finder.reported[s.path] {
		return nil
	}
	if main := &whole.Files[0]; main.Form == sdk.FormText {
		// The rest of the file is none of this artifact's business, and may hold the secrets of servers.
		main.Form, main.Text = sdk.FormUnread, ""
	}
	if whole.Kind == sdk.KindPermissions {
		whole.setPlace(whole.place + "#permissions")
		whole.Name = whole.place
	}
	return []*draft{whole}
}

// newPart returns an artifact that holds only a part of its file, so that other edits are no drift.
func (s *source) newPart(name string, line int, part jsontext.Value) *draft {
	d := s.emptyDraft()
	d.setPlace(d.place + "#" + name)
	d.Name, d.DeclaredName, d.Line, d.isPart = d.place, name, line, true
	text := jsontext.Value(bytes.Clone(part))
	_ = text.Indent(jsonio.Lenient, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(false))
	d.Files = []sdk.ArtifactFile{{
		File: s.path, Name: filepath.Base(s.path), Role: sdk.RoleMain, Form: sdk.FormText, Text: string(text) + "\n",
		Size: len(text) + 1, BodyLine: 1,
	}}
	return d
}

func compact(value jsontext.Value) jsontext.Value {
	value = bytes.Clone(value)
	_ = value.Compact(jsonio.Lenient)
	return value
}

func readHooks(s *source) []*draft {
	return s.readParts(func(file *configfile.File) (drafts []*draft) {
		for _, event := range eventsIn(file.Root().Get("hooks")) {
			if slices.ContainsFunc(event.Elements(), func(n configfile.Node) bool { return n.Raw.Kind() == '{' }) {
				d := s.newPart(event.Key, file.Line(event), event.Raw)
				d.addHandlers(file, event)
				drafts = append(drafts, d)
			}
		}
		return drafts
	})
}

// eventsIn allows for a plugin's manifest, which may hold what a file of hooks does, or a list of those.
func eventsIn(hooks configfile.Node) (events []configfile.Node) {
	for _, part := range append(hooks.Elements(), hooks) {
		events = append(events, slices.Concat(part.Members(), part.Get("hooks").Members())...)
	}
	return events
}

// handlerKeys are where the clients' handlers have their commands, with the language of each.
var handlerKeys = [][2]string{
	{"command", "shell"}, {"bash", "shell"}, {"linux", "shell"}, {"osx", "shell"},
	{"powershell", "powershell"}, {"windows", "powershell"}, {"commandWindows", "powershell"}, {"url", "http"},
}

// addHandlers reads a list of handlers, or of groups of them.
func (d *draft) addHandlers(file *configfile.File, event configfile.Node) {
	for _, group := range event.Elements() {
		for _, handler := range append([]configfile.Node{group}, group.Get("hooks").Elements()...) {
			for _, key := range handlerKeys {
				value := handler.Get(key[0])
				script := sdk.Script{Trigger: sdk.TriggerHook, Event: event.Key, Matcher: group.Get("matcher").Text(), Language: key[1]}
				if script.Text = commandLine(value, handler.Get("args")); script.Text == "" {
					continue
				}
				if key[0] == "command" && handler.Get("shell").Text() == "powershell" {
					script.Language = "powershell"
				}
				script.Location = locate(file, value)
				d.addScript(script, handler.Get("cwd").Text(), handler.Get("working_directory").Text())
			}
			if prompt := handler.Get("prompt").Text(); prompt != "" && d.Kind == sdk.KindHook {
				d.Description = strings.TrimSpace(d.Description + "\n\n" + prompt)
			}
		}
	}
}

func locate(file *configfile.File, n configfile.Node) sdk.Location {
	return sdk.Location{File: file.Path, Line: file.Line(n)}
}

// commandLine joins a command that is a list of words, or has one.
func commandLine(command, args configfile.Node) string {
	if words := command.Texts(); len(words) > 0 && (command.Raw.Kind() == '[' || len(args.Texts()) > 0) {
		return launch.Join(append(words, args.Texts()...))
	}
	return command.Text()
}
