package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
)

// reviewed holds a server's tools in two groups. Only those that read may stay approved.
type reviewed struct{ reading, others []string }

// AskFirst returns the edits after which the client asks before it calls one of the others. It approves nothing new.
func (o Origin) AskFirst(reading, others []string) ([]FileEdit, error) {
	tools := reviewed{reading, others}
	var edits []FileEdit
	for _, key := range []string{"autoApprove", "alwaysAllow", "trust"} {
		layer, _ := o.layerWith(key)
		var changes []Edit
		switch value := layer.Get(key); {
		case key == "trust" && value.IsTrue():
			changes = []Edit{{Set: jsonValue(false)}}
		case value.IsTrue():
			changes = []Edit{{Set: jsonValue(tools.under("*"))}}
		case key != "trust":
			form := ruleForm{read: func(rule string) (string, string) { return o.Name, rule }, write: "%[2]s"}
			changes, _ = tools.narrow(value, form, o.Name)
		}
		for _, change := range changes {
			at, err := o.placeOf(layer)
			if err != nil {
				return nil, err
			}
			edits = append(edits, at.edit(change, key))
		}
	}
	if askFirst := o.entry.shape.askFirst; askFirst != nil {
		more, err := askFirst(o, tools)
		return append(edits, more...), err
	}
	return edits, nil
}

// under returns the tools that read and that a pattern approves.
func (r reviewed) under(pattern string) []string {
	return slices.DeleteFunc(slices.Clone(r.reading), func(tool string) bool {
		return !wildcard.Matches(pattern, tool) || !plainName().MatchString(tool) || slices.Contains(r.others, tool)
	})
}

func (r reviewed) isRisky(pattern string) bool {
	return pattern == "*" || slices.ContainsFunc(r.others, func(tool string) bool { return wildcard.Matches(pattern, tool) })
}

// ruleForm is how a list spells approvals.
type ruleForm struct {
	// read returns the patterns of a rule, or no server for a rule about something else.
	read func(rule string) (server, tool string)
	// write is the format of a rule, from a server and a tool.
	write string
}

// narrow replaces the risky rules of a list. It stops at one that covers other servers too, and returns it.
func (r reviewed) narrow(list node, form ruleForm, server string) (edits []Edit, tooWide string) {
	var removed, added []string
	for _, rule := range list.Elements() {
		servers, pattern := form.read(rule.Text())
		if servers == "" || !wildcard.Matches(servers, server) || !r.isRisky(pattern) {
			continue
		}
		if servers != server {
			return nil, rule.Text()
		}
		removed = append(removed, rule.Text())
		for _, tool := range r.under(pattern) {
			if spelled := fmt.Sprintf(form.write, server, tool); !slices.Contains(added, spelled) {
				added = append(added, spelled)
			}
		}
	}
	if added != nil {
		edits = append(edits, Edit{Add: jsonValues(added)})
	}
	if removed != nil {
		edits = append(edits, Edit{Remove: jsonValues(removed)})
	}
	return edits, ""
}

// narrowAll narrows the list at a key of each file.
func (o Origin) narrowAll(files layeredSettings, key string, tools reviewed, form ruleForm, server string) (all []FileEdit, err error) {
	for _, file := range files {
		list := file.Root().Get(key)
		changes, tooWide := tools.narrow(list, form, server)
		if tooWide != "" {
			return nil, coversAll(fmt.Sprintf("%q under %s", tooWide, key), file)
		}
		edits, err := o.editIn(file, list, changes...)
		if err != nil {
			return nil, err
		}
		all = append(all, edits...)
	}
	return all, nil
}

func coversAll(setting string, file *document) error {
	return fmt.Errorf("%s in %s approves the calls of other servers too; change it there if you want to be asked", setting, file.Path)
}

// approvalFiles returns the settings that hold approvals. A file named by a flag serves as its own settings.
func (o Origin) approvalFiles() layeredSettings {
	shape := o.entry.shape
	switch {
	case o.IsNamed():
		return layeredSettings{o.entry.document}
	case shape.approvalSettings != nil:
		return o.configs.settings(o.trust, shape.approvalSettings...)
	}
	return o.configs.settings(o.trust, shape.settings...)
}

// fileWith returns the file whose value for a key counts.
func (s layeredSettings) fileWith(key string) *document {
	for _, file := range slices.Backward(s) {
		if !file.Root().Get(key).IsAbsent() {
			return file
		}
	}
	return nil
}

func askInClaudeCode(o Origin, tools reviewed) ([]FileEdit, error) {
	const mode = "permissions.defaultMode"
	files, server := o.approvalFiles(), AsToolName(o.Name)
	if files.last(mode).Text() == "bypassPermissions" &&
		!slices.Contains(files.all("permissions.disableBypassPermissionsMode"), "disable") {
		return nil, coversAll(mode+` "bypassPermissions"`, files.fileWith(mode))
	}
	var folded reviewed
	for _, tool := range tools.reading {
		folded.reading = append(folded.reading, AsToolName(tool))
	}
	for _, tool := range tools.others {
		folded.others = append(folded.others, AsToolName(tool))
	}
	read := func(rule string) (string, string) {
		if rule == "mcp__"+server {
			return server, "*"
		}
		if tool, isOurs := strings.CutPrefix(rule, "mcp__"+server+"__"); isOurs {
			return server, tool
		}
		return "", ""
	}
	return o.narrowAll(files, "permissions.allow", folded, ruleForm{read, "mcp__%s__%s"}, server)
}

func askInCodex(o Origin, tools reviewed) (edits []FileEdit, err error) {
	const key = "default_tools_approval_mode"
	files := o.approvalFiles()
	if codexNeverAsks(files) {
		return nil, coversAll(`approval_policy "never" with sandbox_mode "danger-full-access"`, files.fileWith("approval_policy"))
	}
	set := func(layer entry, mode string, keys ...string) {
		at, fault := o.placeOf(layer)
		edits, err = append(edits, at.edit(Edit{Set: jsonValue(mode)}, keys...)), cmp.Or(err, fault)
	}
	modeOf := func(e entry, tool string) string { return e.Get("tools").Get(tool).Get("approval_mode").Text() }
	if layer, _ := o.layerWith(key); layer.Get(key).Text() == "approve" {
		set(layer, "prompt", key)
		for _, tool := range tools.under("*") {
			if modeOf(o.entry, tool) == "" {
				set(layer, "approve", "tools", tool, "approval_mode")
			}
		}
	}
	layers := o.entry.ownLayers()
	for _, tool := range tools.others {
		setsMode := func(e entry) bool { return modeOf(e, tool) != "" }
		if i := slices.IndexFunc(layers, setsMode); i >= 0 && modeOf(layers[i], tool) == "approve" {
			set(layers[i], "prompt", "tools", tool, "approval_mode")
		}
	}
	return edits, err
}

func askInCursor(o Origin, tools reviewed) ([]FileEdit, error) {
	form := func(prefix, suffix string) ruleForm {
		return ruleForm{write: prefix + "%s:%s" + suffix, read: func(rule string) (string, string) {
			rule, isMCP := strings.CutPrefix(rule, prefix)
			server, tool, namesTool := strings.Cut(strings.TrimSuffix(rule, suffix), ":")
			switch server = strings.ToLower(strings.TrimSpace(server)); {
			case !isMCP || !namesTool || !wildcard.Matches(server, strings.ToLower(o.Name)):
				return "", ""
			case strings.Contains(server, "*"):
				return "*", strings.TrimSpace(tool)
			}
			return o.Name, strings.TrimSpace(tool)
		}}
	}
	inEditor, err := o.narrowAll(o.approvalFiles(), "mcpAllowlist", tools, form("", ""), o.Name)
	inCLI, fault := o.narrowAll(o.approvalFiles(), "permissions.allow", tools, form("Mcp(", ")"), o.Name)
	return append(inEditor, inCLI...), cmp.Or(err, fault)
}

func askInVSCode(o Origin, _ reviewed) ([]FileEdit, error) {
	if o.entry.Get("sandboxEnabled").IsTrue() {
		return nil, fmt.Errorf("VS Code approves every call of a server with sandboxEnabled; take that out of %s if you want to be asked",
			o.File())
	}
	for _, file := range o.approvalFiles() {
		if approvedByVSCode(o.entry, layeredSettings{file}) != nil {
			return nil, coversAll("chat.tools.global.autoApprove", file)
		}
	}
	return nil, nil
}

func askInZed(o Origin, tools reviewed) (all []FileEdit, err error) {
	const key, older = "agent.tool_permissions.default", "agent.always_allow_tool_actions"
	files := o.approvalFiles()
	if mode := files.last(key); mode.Text() == "allow" {
		return nil, coversAll(key, files.fileWith(key))
	} else if mode.IsAbsent() && files.last(older).IsTrue() {
		return nil, coversAll(older, files.fileWith(older))
	}
	for _, file := range files {
		for _, rule := range file.Root().Get("agent.tool_permissions.tools").Members() {
			if tool, isOurs := strings.CutPrefix(rule.Key, "mcp:"+o.Name+":"); isOurs && rule.Get("default").Text() == "allow" &&
				tools.isRisky(tool) {
				edits, fault := o.editIn(file, rule.Get("default"), Edit{Set: jsonValue("confirm")})
				all, err = append(all, edits...), cmp.Or(err, fault)
			}
		}
	}
	return all, err
}

func askInAmazonQ(o Origin, tools reviewed) ([]FileEdit, error) {
	read := func(rule string) (string, string) {
		server, tool, _ := strings.Cut(rule, "/")
		if !strings.HasPrefix(server, "@") {
			return "", ""
		}
		return server[1:], cmp.Or(tool, "*")
	}
	return o.narrowAll(layeredSettings{o.entry.document}, "allowedTools", tools, ruleForm{read, "@%s/%s"}, o.Name)
}

func askInAnyFile(o Origin, tools reviewed) ([]FileEdit, error) {
	if _, err := askInVSCode(o, tools); err != nil {
		return nil, err
	}
	return askInAmazonQ(o, tools)
}
