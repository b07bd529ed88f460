package discover

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// RuleName returns the name by which the client's rules speak of a tool, or "" if it hides tools in the entry.
func (o Origin) RuleName(tool string) string { return o.entry.client.ruleName(o.Name, tool) }

func (c *client) ruleName(server, tool string) string {
	if c.ruleFormat == "" {
		return ""
	}
	return AsToolName(fmt.Sprintf(c.ruleFormat, server, tool))
}

func (c *client) ruleNames(server string, tools []string) (names []string) {
	for _, tool := range tools {
		names = append(names, c.ruleName(server, tool))
	}
	return names
}

// Hide returns the edits with which the client itself keeps tools from the model, or [ErrNoSetting].
func (o Origin) Hide(hidden, kept []string) ([]FileEdit, error) {
	c := o.entry.client
	if c.hide != nil {
		return c.hide(o, hidden, kept)
	}
	return hideInEntry(o, hidden, kept)
}

// checkPlain refuses a name that a config would read as a pattern or a list.
func checkPlain(tools []string) error {
	if i := slices.IndexFunc(tools, func(tool string) bool { return !plainName().MatchString(tool) }); i >= 0 {
		return fmt.Errorf("a config could read the name %.60q as a pattern or a variable; turn the tools off in the client", tools[i])
	}
	return nil
}

func hideInEntry(o Origin, hidden, kept []string) ([]FileEdit, error) {
	keys := o.entry.client.filters
	key, tools := keys.choose(hidden, kept)
	if key == "" {
		return nil, ErrNoSetting
	}
	at, err := o.tunedPlace(key)
	if err = cmp.Or(err, checkPlain(tools)); err != nil {
		return nil, err
	}
	if key == keys.except {
		return []FileEdit{at.edit(Edit{Add: jsonValues(hidden)}, key)}, nil
	}
	edit := Edit{Set: jsonValue(kept)}
	if listed := o.entry.Get(key).Texts(); len(listed) > 0 && !slices.Contains(listed, "*") {
		edit, kept = Edit{Remove: jsonValues(hidden)}, slices.DeleteFunc(listed,
			func(tool string) bool { return slices.Contains(hidden, tool) })
	}
	if len(kept) == 0 && keys.emptyIsAll {
		return nil, fmt.Errorf("%s takes an empty %s for all tools; turn %s off instead", o.Client, key, o.Name)
	}
	return []FileEdit{at.edit(edit, key)}, nil
}

// choose picks the key and the tools to write. It prefers listing the hidden tools, so that a tool which the server adds later is offered.
func (f filters) choose(hidden, kept []string) (key string, tools []string) {
	if f.except != "" {
		return f.except, hidden
	}
	return f.only, kept
}

// tunedPlace is like placeFor, but knows the table in which the user's config tunes a plugin's server.
func (o Origin) tunedPlace(key string) (place, error) {
	p := o.entry.plugin
	if p == nil || p.tunedIn == "" {
		return o.placeFor(key)
	}
	at, err := o.usersFile(p.tunedIn)
	at.path = p.tuningPath(o.Name)
	return at, err
}

func (p *plugin) tuningPath(server string) []string {
	return []string{"plugins", p.ID, "mcp_servers", server}
}

// tuningOf returns the table in which the user's config tunes a plugin's server.
func (c *Configs) tuningOf(e entry) (table node) {
	if e.plugin == nil || e.plugin.tunedIn == "" {
		return table
	}
	return c.settings(Trust{}, e.plugin.tunedIn).switchOf("plugins", e.plugin.ID).Get("mcp_servers").Get(e.Key)
}

func hideInClaudeCode(o Origin, hidden, _ []string) ([]FileEdit, error) {
	at, err := o.claudeSettings()
	return []FileEdit{at.edit(Edit{Add: jsonValues(o.entry.client.ruleNames(o.Name, hidden))}, "permissions", "deny")}, err
}

// claudeSettings returns the personal settings file that applies wherever the entry does.
// For a local entry of a project that is not trusted, that is the user's own file.
func (o Origin) claudeSettings() (place, error) {
	c := o.configs
	switch {
	case o.entry.scope == sdk.ScopeProject && !o.trust.Directory:
		return place{}, errNotTrusted
	case o.StaysInProject():
		// The client reads the file of the working directory, and that of the repository's root from every folder in it.
		folder := c.projectRoot()
		if folder != c.checkout || o.entry.scope == sdk.ScopeProject && len(o.entry.project) > len(folder) {
			folder = c.machine.Dir
		}
		return o.settingsAt(filepath.Join(folder, ".claude", "settings.local.json"), folder)
	case o.entry.scope == sdk.ScopeLocal && o.hasNamesake(isEqual):
		return place{}, errNotTrusted
	}
	for _, project := range c.settings(Trust{}, "{claude-state}/.claude.json").members("projects") {
		for _, other := range project.Get("mcpServers").Members() {
			if AsToolName(other.Key) == AsToolName(o.Name) && other.Get("url").Text()+other.Get("command").Text() != "" &&
				!c.isStateKey(project.Key) {
				return place{}, fmt.Errorf("a rule for %s would also hit the server of that name in %s; "+
					"rename one of them", o.Name, project.Key)
			}
		}
	}
	return o.usersFile(claudeUserPath)
}

// hideInOpenCode uses "permission" where a rule in it would overrule "tools".
func hideInOpenCode(o Origin, hidden, _ []string) (edits []FileEdit, err error) {
	at, err := o.openCodeSettings()
	if err != nil {
		return nil, err
	}
	files := o.configs.settings(o.trust, o.entry.client.settings...)
	own := slices.IndexFunc(files, func(file *document) bool { return file.Path == at.file })
	for _, name := range o.entry.client.ruleNames(o.Name, hidden) {
		fits := func(rule node) bool { return wildcard.Matches(rule.Key, name) }
		key, value := "tools", jsonValue(false)
		if slices.ContainsFunc(files.members("permission"), fits) {
			key, value = "permission", jsonValue("deny")
		}
		for i, file := range files {
			rules := file.Root().Get(key).Members()
			// A new rule comes last in its file, but one that is changed keeps its place.
			if same := slices.IndexFunc(rules, func(rule node) bool { return rule.Key == name }); i == own && same >= 0 {
				rules = rules[same+1:]
			} else if i <= own {
				rules = nil
			}
			if slices.ContainsFunc(rules, fits) || file.Root().Get("permission").Text() != "" {
				return nil, fmt.Errorf(`a rule in %s would overrule ours; add "%s": "deny" at the end of its "permission"`, file.Path, name)
			}
		}
		edits = append(edits, at.edit(Edit{Set: value}, key, name))
	}
	return edits, nil
}

// openCodeSettings returns the user's own config, unless that has another server of the name.
func (o Origin) openCodeSettings() (place, error) {
	if o.redefines() {
		at, err := o.placeOf(o.entry.layers[0])
		at.path = nil
		return at, err
	}
	for _, layer := range o.entry.ownLayers() {
		if layer.scope == sdk.ScopeUser {
			return o.settingsAt(layer.document.Path, "")
		}
	}
	if len(o.configs.settings(Trust{}, "{xdg}/opencode/opencode.jsonc")) > 0 {
		return o.usersFile("{xdg}/opencode/opencode.jsonc")
	}
	return o.usersFile("{xdg}/opencode/opencode.json")
}

func amazonQNames(server string, tools []string) (names []string) {
	for _, tool := range tools {
		names = append(names, "@"+server+"/"+tool)
	}
	return names
}

// hideInAmazonQ needs an agent's "tools" that names the server.
func hideInAmazonQ(o Origin, hidden, kept []string) ([]FileEdit, error) {
	list := o.entry.document.Root().Get("tools")
	isWhole := slices.Contains(list.Texts(), "@"+o.Name)
	hasPattern := slices.ContainsFunc(list.Texts(), func(name string) bool {
		return name == "*" || strings.HasPrefix(name, "@"+o.Name+"/") && strings.Contains(name, "*")
	})
	if list.IsAbsent() || hasPattern {
		return nil, ErrNoSetting
	}
	at, err := o.placeOf(o.entry)
	at.path = nil
	edits := []FileEdit{at.edit(Edit{Remove: jsonValues(append(amazonQNames(o.Name, hidden), "@"+o.Name))}, "tools")}
	if isWhole && len(kept) > 0 {
		edits, err = append(edits, at.edit(Edit{Add: jsonValues(amazonQNames(o.Name, kept))}, "tools")), cmp.Or(err, checkPlain(kept))
	}
	return edits, err
}

// HideByProxy puts the entry behind the proxy, or makes its existing proxy hide more. flags and program are used only for a new proxy.
// program is given the file that will name it.
func (o Origin) HideByProxy(hidden, flags []string, program func(file string) (path string, isShared bool, err error)) ([]FileEdit, error) {
	at, err := o.placeOf(o.entry)
	if err = cmp.Or(err, checkPlain(hidden)); err != nil {
		return nil, err
	}
	if o.entry.isBorrowed {
		return nil, fmt.Errorf("%s takes %s from %s, which other clients read too; turn the tools off in its own list of tools",
			o.Client, o.Name, at.file)
	}
	server := &Server{Launch: o.launch, entry: o.entry}
	if server.Config.Scope = o.entry.scope; server.RunsThisProgram() {
		return o.extendProxy(at, hidden)
	}
	path, isShared, err := program(at.file)
	f, _ := o.entry.parse() // WrapEdits reports the fault
	switch {
	case err != nil:
		return nil, err
	case f.URL != "" && (f.OAuth != nil && f.OAuth != false || f.Auth != nil && f.Auth != false):
		return nil, fmt.Errorf("the proxy cannot use the login that %s has for %s; turn the tools off in the client", o.Client, o.Name)
	case isShared && strings.HasPrefix(f.Command, "~"):
		return nil, fmt.Errorf("behind the proxy, %s would need a path of this machine in %s; give it a command that is on the PATH",
			o.Name, at.file)
	}
	edits, err := server.WrapEdits(path, flags)
	var all []FileEdit
	for _, edit := range edits {
		all = append(all, FileEdit{at.file, at.within, edit})
	}
	return all, err
}

func (o Origin) extendProxy(at place, hidden []string) ([]FileEdit, error) {
	holder, keys := o.entry.launchHolder()
	list := holder.Get(cmp.Or(keys.args, keys.command))
	var words []string
	for _, word := range list.Elements() {
		words = append(words, word.Text())
	}
	start, end := slices.Index(words, "serve")+1, slices.Index(words, "--wrap")
	if start == 0 || end < start {
		return nil, fmt.Errorf("the arguments of the proxy of %s cannot be edited for you; add --deny-tools to them in %s", o.Name, at.file)
	}
	if i := slices.Index(words[start:end], "--deny-tools"); i >= 0 {
		words[start+i+1] += "," + strings.Join(hidden, ",")
	} else {
		words = slices.Insert(words, start, "--deny-tools", strings.Join(hidden, ","))
	}
	at.path = pathTo(o.entry.document.Root(), list)
	return []FileEdit{at.edit(Edit{Set: jsonValue(words)})}, nil
}
