package packages

import (
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	pyRequirementForm = lazyregexp.New(`^([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)[ \t]*(?:\[([\w., -]*)\])?[ \t]*` +
		`(?:(@[ \t]*\S+)|\(?([=<>~!][\w.*+!=<>~, -]*)?\)?)[ \t]*(?:;([\w .'"()=<>~!,+*-]*))?$`)
	pySeparators = lazyregexp.New(`[-_.]+`)
	pyArchive    = lazyregexp.New(`(?i)\.(?:whl|zip|tar|tgz|tbz|txz|tlz|tar\.\w+)$`)
	pyExtraTest  = lazyregexp.New(`\bextra\s*==\s*['"]([\w.-]+)['"]`)
	pyObjectForm = lazyregexp.New(`^\s*([\pL_][\pL\d_.]*)\s*:\s*([\pL_][\pL\d_.]*)\s*(?:\[.*\])?\s*$`)
	pyScriptName = lazyregexp.New(`^\w[\w.+-]*$`)
)

// pyName spells a name as PEP 503 does.
func pyName(name string) string { return strings.ToLower(pySeparators().ReplaceAllString(name, "-")) }

// pyRequirement is a requirement as PEP 508 defines it.
type pyRequirement struct {
	name, extras, specifier, marker string
	// address is set for a requirement that comes from no index.
	address string
}

// parsePyRequirement takes no option, no path, and no name that a tool would take for a file.
func parsePyRequirement(text string) (r pyRequirement, isValid bool) {
	parts := pyRequirementForm().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || pyArchive().MatchString(parts[1]) || pyArchive().MatchString(strings.TrimSpace(parts[4])) {
		return r, false
	}
	// In a file of requirements, pip takes a word that starts with a dash for an option, even inside a marker.
	if strings.Contains(" "+parts[5], " -") {
		return r, false
	}
	return pyRequirement{
		name: pyName(parts[1]), extras: strings.ReplaceAll(parts[2], " ", ""), specifier: strings.ReplaceAll(parts[4], " ", ""),
		marker: strings.TrimSpace(parts[5]), address: strings.TrimLeft(parts[3], "@ \t"),
	}, true
}

func (r pyRequirement) String() string {
	text := r.name
	if r.extras != "" {
		text += "[" + r.extras + "]"
	}
	if text += r.specifier; r.marker != "" {
		text += " ; " + r.marker
	}
	return text
}

// isWanted says whether a requirement belongs to no extra, or to one of those that are named.
func (r pyRequirement) isWanted(extras string) bool {
	tests := pyExtraTest().FindAllStringSubmatch(r.marker, -1)
	return tests == nil || slices.ContainsFunc(tests, func(test []string) bool {
		return slices.Contains(strings.Split(pyName(extras), ","), pyName(test[1]))
	})
}

// pyMetadata is what a package says of itself.
type pyMetadata struct {
	name, version, python string
	requires              []string
	// scripts holds "module:function" by the name of the program.
	scripts map[string]string
}

// parsePyMetadata reads a METADATA or PKG-INFO file.
func parsePyMetadata(text string) (m pyMetadata) {
	head, _, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n")
	for line := range strings.Lines(strings.NewReplacer("\n ", " ", "\n\t", " ").Replace(head)) {
		key, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimSpace(value); strings.ToLower(key) {
		case "name":
			m.name = pyName(value)
		case "version":
			m.version = value
		case "requires-python":
			m.python = value
		case "requires-dist":
			m.requires = append(m.requires, value)
		}
	}
	return m
}

// parsePyScripts reads an entry_points.txt.
func parsePyScripts(text string) map[string]string {
	scripts, section := map[string]string{}, ""
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			section = line
		} else if name, object, _ := strings.Cut(line, "="); section == "[console_scripts]" || section == "[gui_scripts]" {
			scripts[strings.TrimSpace(name)] = strings.TrimSpace(object)
		}
	}
	return soundPyScripts(scripts)
}

// soundPyScripts drops the scripts whose name is no plain file name, or which name no function.
func soundPyScripts(scripts map[string]string) map[string]string {
	maps.DeleteFunc(scripts, func(name, object string) bool {
		return !pyScriptName().MatchString(name) || !pyObjectForm().MatchString(object)
	})
	return scripts
}

// pyFiles reads the files of a package, and follows no link out of its folder.
type pyFiles string

const mostPyText = 16 << 20

// text returns "" for what is no regular file.
func (folder pyFiles) text(name string) string {
	if !folder.has(name) {
		return ""
	}
	file, err := os.OpenInRoot(string(folder), name)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, mostPyText))
	return strings.TrimPrefix(string(data), "\ufeff")
}

func (folder pyFiles) has(name string) bool {
	root, err := os.OpenRoot(string(folder))
	if err != nil {
		return false
	}
	defer root.Close()
	info, err := root.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// list returns the paths of what lies in a folder below it and ends in a suffix.
func (folder pyFiles) list(below, suffix string) (names []string) {
	entries, _ := os.ReadDir(path.Join(string(folder), below))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			names = append(names, path.Join(below, entry.Name()))
		}
	}
	return names
}

func pyInfoOwner(info string) string {
	name, _, _ := strings.Cut(info, "-")
	return pyName(name)
}

// installed reads the metadata of a package that is installed in the folder.
func (folder pyFiles) installed(name string) (m pyMetadata) {
	for _, info := range folder.list(".", ".dist-info") {
		if pyInfoOwner(info) == name {
			m = parsePyMetadata(folder.text(info + "/METADATA"))
			m.scripts = parsePyScripts(folder.text(info + "/entry_points.txt"))
		}
	}
	return m
}

// startupCode finds what Python runs whenever it starts with these packages, by the package that has installed it.
// A package writes its own RECORD, so a file that no package claims, or that several claim, is listed under "".
func (folder pyFiles) startupCode() map[string][]sdk.InstallScript {
	code := map[string][]string{}
	for _, name := range folder.list(".", "") {
		switch stem, _, _ := strings.Cut(name, "."); {
		case strings.HasSuffix(name, ".pth"):
			code[name] = pthCode(folder.text(name))
		case strings.HasSuffix(name, ".start"), stem == "sitecustomize":
			code[name] = []string{name}
		}
		if info, err := os.Stat(path.Join(string(folder), name)); code[name] == nil && strings.HasSuffix(name, ".pth") &&
			err == nil && info.Size() > mostPyText {
			code[name] = []string{name + ", which is too long to be read"}
		}
	}
	owners := map[string][]string{}
	for _, info := range folder.list(".", ".dist-info") {
		for line := range strings.Lines(folder.text(info + "/RECORD")) {
			file, _, _ := strings.Cut(line, ",")
			if top, _, _ := strings.Cut(file, "/"); code[top] != nil && !slices.Contains(owners[top], pyInfoOwner(info)) {
				owners[top] = append(owners[top], pyInfoOwner(info))
			}
		}
	}
	scripts := map[string][]sdk.InstallScript{}
	for _, name := range slices.Sorted(maps.Keys(code)) {
		owner := ""
		if len(owners[name]) == 1 {
			owner = owners[name][0]
		}
		for _, line := range code[name][:min(len(code[name]), 100)] {
			scripts[owner] = append(scripts[owner], sdk.InstallScript{Kind: "pth", Command: human.Clip(line, 500)})
		}
	}
	return scripts
}

// pthCode returns the lines that Python executes. It ends a line wherever some release of Python does.
func pthCode(text string) (lines []string) {
	endsLine := func(r rune) bool { return strings.ContainsRune("\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029", r) }
	for line := range strings.FieldsFuncSeq(text, endsLine) {
		if strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "import\t") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}
