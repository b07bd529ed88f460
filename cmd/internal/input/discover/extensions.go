package discover

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// option is what the user of an extension or a plugin has set for one ${user_config.KEY}.
type option struct {
	values []string
	secret bool
	// unknown is true for a value that is encrypted, or required and not set.
	unknown bool
}

func addInstalledExtension(c *Configs, template entry) error {
	return c.addExtension(template, filepath.Dir(template.document.Path))
}

// addExtension reads the manifest of a Claude Desktop extension, and the settings that are kept beside its folder.
func (c *Configs) addExtension(template entry, folder string) error {
	manifest := template.document.Root()
	server := manifest.Get("server.mcp_config")
	if server.IsAbsent() {
		if server = manifest.Get("server"); server.IsAbsent() {
			return nil
		}
		template.off = "started by Claude Desktop itself, with a command that is in no config"
	}
	var settings node
	if installed := filepath.Dir(folder); filepath.Base(installed) == "Claude Extensions" {
		if document := c.read(filepath.Join(installed+" Settings", filepath.Base(folder)+".json")); document != nil {
			settings = document.Root()
		}
	}
	if settings.Get("isEnabled").IsFalse() && template.scope != sdk.ScopeNamed {
		template.off = "disabled in the extension's settings"
	}
	home := c.machine.Home
	template.folders = map[string]string{
		"__dirname": folder, "HOME": home, "/": separator, "pathSeparator": separator,
		"DESKTOP": filepath.Join(home, "Desktop"), "DOCUMENTS": filepath.Join(home, "Documents"),
		"DOWNLOADS": filepath.Join(home, "Downloads"),
	}
	template.options = readOptions(manifest.Get("user_config"), settings.Get("userConfig"))
	template.overrides = server.Get("platform_overrides").Get(strings.Replace(c.machine.OS, "windows", "win32", 1))
	server.Key = cmp.Or(manifest.Get("name").Text(), filepath.Base(folder))
	c.add(template, server)
	return nil
}

func readOptions(declarations, values node) map[string]option {
	options := map[string]option{}
	for _, declared := range declarations.Members() {
		value := values.Get(declared.Key)
		if value.IsAbsent() {
			value = declared.Get("default")
		}
		options["user_config."+declared.Key] = option{
			values: value.Texts(), secret: declared.Get("sensitive").IsTrue(),
			unknown: strings.HasPrefix(value.Text(), "__encrypted__") || value.IsAbsent() && declared.Get("required").IsTrue(),
		}
	}
	return options
}

// option answers ${user_config.KEY} with one text for each value.
func (e *expander) option(name string) ([]string, bool) {
	option, declared := e.entry.options[name]
	if !declared {
		return nil, false
	}
	id := strings.TrimPrefix(name, "user_config.")
	values := make([]string, len(option.values))
	for i, value := range option.values {
		values[i] = e.show(value)
	}
	if value, isSet := e.lookUp(inputVariable(id)); isSet {
		values = []string{value}
	} else if option.unknown {
		client := "Claude Code"
		if e.entry.shape.id == "claude-desktop" {
			client = "Claude Desktop"
		}
		e.missing = append(e.missing, needsInput(client, "${"+name+"}", inputVariable(id)))
		return nil, false
	}
	if option.secret {
		id += "_secret" // the name decides what the masker takes for a secret
	}
	e.substituted[id] = strings.Join(values, ",")
	return values, true
}
