package artifacts

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// settings are a client's files, with the one that wins first. They may switch an artifact off, but it is still listed in the inventory.
type settings []settingsFile

type settingsFile struct {
	configfile.Node
	*sighting
	// values remembers what was looked up, as each of many skills asks for the same keys.
	values map[string]configfile.Node
	// skillsOff holds the names and real paths of the skills that Codex is told to leave out.
	skillsOff map[string]bool
}

func newSettingsFile(root configfile.Node, seen *sighting) settingsFile {
	file := settingsFile{root, seen, map[string]configfile.Node{}, map[string]bool{}}
	for _, entry := range root.Get("skills.config").Elements() {
		name := entry.Get("name").Text()
		if path := entry.Get("path").Text(); path != "" {
			name = realPath(path)
		}
		file.skillsOff[name] = entry.Get("enabled").IsFalse()
	}
	return file
}

func (s settingsFile) get(key string) configfile.Node {
	if _, isKnown := s.values[key]; !isKnown {
		s.values[key] = s.Get(key)
	}
	return s.values[key]
}

// first returns the value that wins, and the name of its file.
func (s settings) first(key string) (value configfile.Node, file string) {
	for _, file := range s {
		if value = file.get(key); !value.IsAbsent() {
			return value, file.labelOf(file.path)
		}
	}
	return value, ""
}

// switchOffIf marks an artifact as not loaded if a setting has that value.
func (s settings) switchOffIf(seen *sighting, key, value string) {
	if found, file := s.first(key); found.Text() == value {
		seen.passOver(sdk.CauseSwitchedOff, key+" is "+value+" in "+file)
	}
}

// switchOffListed marks an artifact as not loaded if a list of any file has an element that fits.
func (s settings) switchOffListed(seen *sighting, key string, fits func(configfile.Node) bool) {
	for _, file := range s {
		if slices.ContainsFunc(file.get(key).Elements(), fits) {
			seen.passOver(sdk.CauseSwitchedOff, key+" names it in "+file.labelOf(file.path))
		}
	}
}

func (s *sighting) isNamedBy(name configfile.Node) bool { return name.Text() == s.use.Name }

func claudeSwitches(s settings, seen *sighting) {
	switch kind := seen.draft.Kind; {
	case seen.format == autoMemory:
		s.switchOffIf(seen, "autoMemoryEnabled", "false")
	case kind == sdk.KindInstructions && seen.scope != sdk.ScopeManaged:
		s.switchOffListed(seen, "claudeMdExcludes", func(glob configfile.Node) bool {
			pattern, err := wildcard.Compile(glob.Text())
			return err == nil && pattern.Match(filepath.ToSlash(seen.path))
		})
	case kind == sdk.KindHook && seen.scope != sdk.ScopeManaged:
		s.switchOffIf(seen, "disableAllHooks", "true")
		slices.DeleteFunc(slices.Clone(s), func(file settingsFile) bool { return file.scope != sdk.ScopeManaged }).
			switchOffIf(seen, "allowManagedHooksOnly", "true")
	case kind == sdk.KindSubagent:
		s.switchOffListed(seen, "permissions.deny", func(rule configfile.Node) bool {
			return rule.Text() == "Agent("+seen.use.Name+")" || rule.Text() == "Task("+seen.use.Name+")"
		})
	case (kind == sdk.KindSkill || kind == sdk.KindCommand) && seen.plugin == nil:
		s = slices.DeleteFunc(slices.Clone(s), func(file settingsFile) bool { return file.get("skillOverrides").IsAbsent() })
		key := "skillOverrides." + seen.use.Name
		if value, _ := s.first(key); value.Text() == "user-invocable-only" {
			seen.use.Loading = sdk.LoadsOnDemand
		}
		s.switchOffIf(seen, key, "off")
	}
}

func codexSwitches(s settings, seen *sighting) {
	for _, file := range s {
		if seen.draft.Kind == sdk.KindSkill && len(file.skillsOff) > 0 &&
			(file.skillsOff[seen.use.Name] || file.skillsOff[realPath(seen.path)]) {
			seen.passOver(sdk.CauseSwitchedOff, "skills.config names it in "+file.labelOf(file.path))
		}
	}
}

func geminiSwitches(s settings, seen *sighting) {
	switch seen.draft.Kind {
	case sdk.KindSkill:
		s.switchOffIf(seen, "skills.enabled", "false")
		s.switchOffListed(seen, "skills.disabled", func(name configfile.Node) bool { return name.Text() == seen.draft.DeclaredName })
	case sdk.KindHook:
		s.switchOffIf(seen, "hooksConfig.enabled", "false")
	case sdk.KindInstructions:
		names, file := s.first("context.fileName")
		if file != "" && seen.plugin == nil && !slices.Contains(names.Texts(), filepath.Base(seen.path)) {
			seen.passOver(sdk.CauseSwitchedOff, "context.fileName leaves it out in "+file)
		}
	}
}

func copilotSwitches(s settings, seen *sighting) {
	switch seen.draft.Kind {
	case sdk.KindSkill:
		s.switchOffListed(seen, "disabledSkills", seen.isNamedBy)
	case sdk.KindHook:
		s.switchOffIf(seen, "disableAllHooks", "true")
	}
}

// placeFor returns the place of a path that a setting names. A project's settings name nothing outside the project.
func (s settingsFile) placeFor(written string, format *format) []place {
	written = filepath.ToSlash(written)
	switch rest, isInHome := strings.CutPrefix(written, "~/"); {
	case isInHome && s.bound == "":
		return []place{at("{home}/"+rest, format)}
	case !isInHome && filepath.IsLocal(written) && !discover.IsURL(written):
		return []place{at("{project}/"+path.Clean(written), format)}
	case filepath.IsAbs(written) && s.bound == "":
		return []place{at("{root}/"+strings.TrimPrefix(written[len(filepath.VolumeName(written)):], "/"), format)}
	}
	return nil
}

func codexPlaces(s settings) (places []place) {
	for _, file := range s {
		for _, name := range file.Get("project_doc_fallback_filenames").Texts() {
			places = append(places, file.placeFor(name, firstInstructions)...)
		}
	}
	return places
}

func geminiPlaces(s settings) (places []place) {
	for _, file := range s {
		for _, name := range file.Get("context.fileName").Texts() {
			if name != filepath.Base(name) {
				places = append(places, file.placeFor(name, geminiMemory)...)
				continue
			}
			places = append(places, at("{project}/"+name, geminiMemory), at("{below}/"+name, geminiMemory))
			if file.bound == "" {
				places = append(places, at("{gemini}/"+name, geminiMemory))
			}
		}
	}
	return places
}

func openCodePlaces(s settings) (places []place) {
	for _, file := range s {
		for _, glob := range file.Get("instructions").Texts() {
			places = append(places, file.placeFor(glob, instructions)...)
		}
		for _, folder := range file.Get("skills.paths").Texts() {
			places = append(places, file.placeFor(folder+"/**/SKILL.md", describedSkill)...)
		}
	}
	return places
}

var vscodeLocations = []struct {
	key, pattern string
	format       *format
}{
	{"chat.instructionsFilesLocations", "/**/*.instructions.md", copilotRule},
	{"chat.promptFilesLocations", "/*.prompt.md", command},
	{"chat.agentFilesLocations", "/*.md", subagent},
	{"chat.agentSkillsLocations", "/*/SKILL.md", vscodeSkill},
	{"chat.hookFilesLocations", "/*.json", hooks},
}

func vscodePlaces(s settings) (places []place) {
	for _, file := range s {
		for _, setting := range vscodeLocations {
			for _, location := range file.Get(setting.key).Members() {
				written := location.Key
				if extension := path.Ext(written); extension != ".json" && extension != ".md" {
					written += setting.pattern
				}
				if location.IsTrue() {
					places = append(places, file.placeFor(written, setting.format)...)
				}
			}
		}
	}
	return places
}
