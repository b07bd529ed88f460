package artifacts

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// dialect names the keys of a settings file that bear on safety.
type dialect struct {
	// under is the key that holds all others, if one does.
	under string
	rules []ruleKey
	// commands hold a command, or an object with "command".
	commands, settings []string
}

type ruleKey struct {
	key  string
	read ruleReader
}

func permissionsIn(keys dialect) *format {
	return &format{kind: sdk.KindPermissions, read: keys.read, holdsSettings: true}
}

func (k dialect) read(s *source) []*draft {
	return s.readParts(func(file *configfile.File) []*draft {
		root := file.Root()
		if k.under != "" {
			root = root.Get(k.under)
		}
		var members []string
		line := 0
		for _, value := range k.values(root) {
			members = append(members, string(jsonio.Encode(value.path))+":"+string(value.Raw))
			if at := file.Line(value.Node); line == 0 || at < line {
				line = at
			}
		}
		if len(members) == 0 {
			return nil
		}
		d := s.newPart("permissions", line, jsontext.Value("{"+strings.Join(members, ",")+"}"))
		k.apply(d, file, root)
		return []*draft{d}
	})
}

func (k dialect) values(root configfile.Node) (values []keyed) {
	for _, rules := range k.rules {
		values = append(values, lookUp(root, rules.key)...)
	}
	for _, key := range append(k.commands[:len(k.commands):len(k.commands)], k.settings...) {
		values = append(values, lookUp(root, key)...)
	}
	return values
}

func (k dialect) apply(d *draft, file *configfile.File, root configfile.Node) {
	for _, rules := range k.rules {
		for _, value := range lookUp(root, rules.key) {
			rules.read(value.Node, func(at configfile.Node, rule sdk.Rule) {
				rule.Location = locate(file, at)
				d.Rules = append(d.Rules, rule)
			})
		}
	}
	for _, key := range k.commands {
		for _, value := range lookUp(root, key) {
			d.addCommand(file, value)
		}
	}
	for _, key := range k.settings {
		for _, value := range lookUp(root, key) {
			d.addSetting(file, value, 0)
		}
	}
}

func (d *draft) addCommand(file *configfile.File, value keyed) {
	command := value.Node
	if command.Raw.Kind() == '{' {
		command = command.Get("command")
	}
	if text := commandLine(command, value.Get("args")); text != "" && !command.IsFalse() && !command.IsTrue() {
		d.addScript(sdk.Script{Location: locate(file, command), Trigger: sdk.TriggerSetting, Event: value.path, Text: text})
	}
}

const maxSettingDepth = 6

// addSetting gives each member of an object a setting of its own.
func (d *draft) addSetting(file *configfile.File, value keyed, depth int) {
	if value.Raw.Kind() == '{' && depth < maxSettingDepth {
		for _, member := range value.Members() {
			d.addSetting(file, keyed{member, value.path + "." + member.Key}, depth+1)
		}
		return
	}
	setting := sdk.Setting{Location: locate(file, value.Node), Key: value.path, Value: string(compact(value.Raw))}
	if value.Raw.Kind() == '"' {
		setting.Value = value.Text()
	}
	d.Settings = append(d.Settings, setting)
}

// keyed is a value with its dotted path.
type keyed struct {
	configfile.Node
	path string
}

// lookUp takes * for each member of an object, or of the objects in a list.
func lookUp(root configfile.Node, key string) (found []keyed) {
	before, after, hasWildcard := strings.Cut(key, ".*")
	value := root.Get(before)
	switch {
	case value.IsAbsent():
		return nil
	case !hasWildcard:
		return []keyed{{value, key}}
	}
	for _, holder := range append(value.Elements(), value) {
		for _, member := range holder.Members() {
			path := before + "." + member.Key
			if after == "" {
				found = append(found, keyed{member, path})
				continue
			}
			for _, inner := range lookUp(member, after[1:]) {
				found = append(found, keyed{inner.Node, path + "." + inner.path})
			}
		}
	}
	return found
}
