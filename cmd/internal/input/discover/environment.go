package discover

import (
	"cmp"
	"maps"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// environment holds the variables that a client takes from files of its own.
type environment struct {
	// overShell fills a reference before the shell's variables do, and underShell after them.
	overShell, underShell map[string]string
}

// environmentOf returns the variables that an entry's client adds. An entry that is not trusted gets none.
func (c *Configs) environmentOf(e entry, trust Trust) (env environment) {
	if e.client.environment != nil && trust.allows(e) {
		env = e.client.environment(c, e, trust)
	}
	return env
}

func claudeCodeEnvironment(c *Configs, _ entry, trust Trust) environment {
	values := map[string]string{}
	for _, variable := range c.settings(trust, claudeSettingsPaths...).members("env") {
		if !variable.IsAbsent() {
			values[variable.Key] = variable.Text()
		}
	}
	return environment{overShell: values}
}

// claudeCodeAmbient names the folder in which the server starts, so that it leads into no project that is not trusted.
func claudeCodeAmbient(env environment, dir string) map[string]string {
	values := map[string]string{}
	maps.Copy(values, env.overShell)
	values["CLAUDE_PROJECT_DIR"] = dir
	return values
}

// geminiEnvironment reads only the nearest env file.
func geminiEnvironment(c *Configs, e entry, trust Trust) (env environment) {
	if e.plugin != nil {
		env.overShell = e.plugin.env
	}
	var folders []string
	if trust.Directory || e.scope == sdk.ScopeProject {
		folders = c.projectFolders
	}
	var paths []string
	for _, folder := range folders {
		paths = append(paths, filepath.Join(folder, ".gemini", ".env"), filepath.Join(folder, ".env"))
	}
	home := cmp.Or(c.machine.env("GEMINI_CLI_HOME"), c.machine.Home)
	for _, path := range append(paths, below(home, ".gemini/.env"), below(home, ".env")) {
		if values, found := readEnvFile(path); found {
			env.underShell = values
			break
		}
	}
	return env
}
