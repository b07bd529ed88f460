package discover

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// TurnOff returns the edits that set the client's switch for the entry.
func (o Origin) TurnOff() ([]FileEdit, error) {
	if turnOff := o.entry.client.turnOff; turnOff != nil {
		return turnOff(o)
	}
	return nil, o.noSwitch()
}

func (o Origin) noSwitch() error {
	how := cmp.Or(o.entry.client.byHand, "turn it off in the client, or take its entry out of "+o.File())
	return fmt.Errorf("%s keeps no switch for %s in a file; %s", o.Client, o.Name, how)
}

func setDisabled(o Origin) ([]FileEdit, error) { return o.setInEntry("disabled", true) }

func clearEnabled(o Origin) ([]FileEdit, error) { return o.setInEntry("enabled", false) }

func (o Origin) setInEntry(key string, value bool) ([]FileEdit, error) {
	at, err := o.tunedPlace(key)
	return []FileEdit{at.edit(Edit{Set: jsonValue(value)}, key)}, err
}

// hasNamesake is true if the client has another entry that a switch by name would also turn off, or would let take its place.
func (o Origin) hasNamesake(isSame func(a, b string) bool) bool {
	own := (&Server{Launch: o.launch}).identity()
	return slices.ContainsFunc(o.configs.entries, func(e entry) bool {
		return e.client == o.entry.client && isSame(e.Key, o.Name) && o.trust.allows(e) && o.configs.resolve(e, o.trust).identity() != own
	})
}

func isEqual(a, b string) bool { return a == b }

func (o Origin) namesakeError() error {
	return fmt.Errorf("%s turns servers off by name, and has another that is called %s; rename one of them", o.Client, o.Name)
}

// turnOffInClaudeCode leaves .claude.json alone where it can, since the client rewrites it constantly.
func turnOffInClaudeCode(o Origin) ([]FileEdit, error) {
	e := o.entry
	at, err := o.claudeSettings()
	switch {
	case e.subagent != "":
		return nil, fmt.Errorf("only the subagent %s starts %s; take it out of %s", e.subagent, o.Name, o.File())
	case e.scope == sdk.ScopeManaged:
		return nil, managedError(o.File())
	case e.scope == sdk.ScopeProject && e.plugin == nil && !o.hasNamesake(isEqual):
		return []FileEdit{at.edit(Edit{Add: jsonValues([]string{o.Name})}, "disabledMcpjsonServers")}, err
	case err == nil && AsToolName(o.Name) == o.Name:
		rule := jsonValue(map[string]string{"serverName": o.Name})
		return []FileEdit{at.edit(Edit{Add: []jsontext.Value{rule}}, "deniedMcpServers")}, nil
	}
	// This is what /mcp sets. It holds for one project.
	project := filepath.ToSlash(o.configs.checkout)
	for _, known := range o.configs.settings(Trust{}, "{claude-state}/.claude.json").members("projects") {
		if o.configs.isStateKey(known.Key) {
			project = known.Key
		}
	}
	at, err = o.usersFile("{claude-state}/.claude.json")
	return []FileEdit{at.edit(Edit{Add: jsonValues([]string{o.Name})}, "projects", project, "disabledMcpServers")}, err
}

func turnOffInClaudeDesktop(o Origin) ([]FileEdit, error) {
	folder := o.entry.folders["__dirname"]
	if folder == "" {
		return nil, o.noSwitch()
	}
	at, err := o.settingsAt(filepath.Join(filepath.Dir(folder)+" Settings", filepath.Base(folder)+".json"), "")
	return []FileEdit{at.edit(Edit{Set: jsonValue(false)}, "isEnabled")}, err
}

// turnOffInGemini sets what "gemini mcp disable" does.
func turnOffInGemini(o Origin) ([]FileEdit, error) {
	if o.hasNamesake(strings.EqualFold) {
		return nil, o.namesakeError()
	}
	at, err := o.usersFile("{gemini}/mcp-server-enablement.json")
	return []FileEdit{at.edit(Edit{Set: jsonValue(false)}, strings.ToLower(o.Name), "enabled")}, err
}

func turnOffInCopilot(o Origin) ([]FileEdit, error) {
	if o.hasNamesake(isEqual) {
		return nil, o.namesakeError()
	}
	// The list replaces that of the older file.
	names := append(o.configs.settings(Trust{}, copilotSettingsPaths...).last("disabledMcpServers").Texts(), o.Name)
	at, err := o.usersFile("{copilot}/settings.json")
	return []FileEdit{at.edit(Edit{Add: jsonValues(names)}, "disabledMcpServers")}, err
}

// turnOffInOpenCode puts the switch for a project's server into the user's config, which may hold just that.
func turnOffInOpenCode(o Origin) ([]FileEdit, error) {
	if _, isSet := o.layerWith("enabled"); isSet || o.entry.layers != nil || o.entry.scope != sdk.ScopeProject || o.entry.under != "mcp" {
		return clearEnabled(o)
	}
	at, err := o.openCodeSettings()
	return []FileEdit{at.edit(Edit{Set: jsonValue(false)}, "mcp", o.Name, "enabled")}, err
}
