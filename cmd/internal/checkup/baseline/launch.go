package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Launch pins what is started or contacted, masked and with the config's variables unexpanded.
// A dump has none, nor has a file from before launches were pinned.
type Launch struct {
	Args              []string `json:"args,omitempty"`
	Command           string   `json:"command,omitempty"`
	Cwd               string   `json:"cwd,omitempty"`
	HeadersHelperHash string   `json:"headers_helper_hash,omitempty"`
	Host              string   `json:"host,omitempty"`
	Package           string   `json:"package,omitempty"`
	// Registries has "default", and the hosts that the entry or its folder chooses instead. An older pin has none, and is not compared.
	Registries []string `json:"registries,omitempty"`
	// Sandbox may be narrowed or added without a change.
	Sandbox *sdk.Sandbox `json:"sandbox,omitempty"`
	URL     string       `json:"url,omitempty"`
	Version string       `json:"version,omitempty"`

	// isExpanded is true if a client may have filled in the variables by now, as it has before it starts a proxy.
	isExpanded bool
}

// launchOf returns the launch to pin.
// It writes the home and the clients' folders as placeholders, so that the pin holds in another directory or on another machine.
func launchOf(config sdk.Config) *Launch {
	if config.Command+config.URL == "" {
		return nil
	}
	var folders []string
	longestFirst := func(a, b string) int {
		return cmp.Or(len(config.Folders[b])-len(config.Folders[a]), strings.Compare(a, b))
	}
	for _, name := range slices.SortedFunc(maps.Keys(config.Folders), longestFirst) {
		folders = append(folders, config.Folders[name], "${"+name+"}")
	}
	home, err := os.UserHomeDir()
	if err == nil {
		folders = append(folders, home+string(filepath.Separator), "~/")
	}
	portable := func(text string) string {
		if text = strings.NewReplacer(folders...).Replace(text); text == home && err == nil {
			return "~"
		}
		return text
	}
	launch := &Launch{
		Command: portable(config.Command), Package: portable(config.Package), Version: config.Version, URL: config.URL, Host: config.Host,
		Cwd: portable(config.Cwd), HeadersHelperHash: config.HeadersHelperHash,
		isExpanded: config.File == "" || config.Behind == sdk.BehindGateway,
	}
	for _, arg := range config.Args {
		launch.Args = append(launch.Args, portable(arg))
	}
	if config.Sandbox != nil {
		launch.Sandbox = new(*config.Sandbox)
		for _, paths := range []*[]string{&launch.Sandbox.Read, &launch.Sandbox.Write} {
			*paths = slices.Clone(*paths)
			for i, path := range *paths {
				(*paths)[i] = portable(path)
			}
		}
	}
	if !launch.isExpanded {
		launch.Registries = chosenRegistries(config.Packages)
	}
	return launch
}

// chosenRegistries leaves out a mirror that the user has set, which differs between machines.
func chosenRegistries(packages []sdk.Package) (hosts []string) {
	for _, p := range packages {
		if p.RegistrySetBy == sdk.SetByEntry || p.RegistrySetBy == sdk.SetByFolder {
			hosts = append(hosts, cmp.Or(p.Registry, "unknown"))
		} else {
			hosts = append(hosts, "default")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(hosts)))
}

var hole = lazyregexp.New(regexp.QuoteMeta(mask.Placeholder) + `|\$\{\{[^}]*\}\}|\$\{[^}]*\}|\{(?:env|file):[^}]*\}|\$[A-Za-z_]\w*`)

// fits reports whether a word matches its pin.
// A masked secret matches any word that cannot lead to another host or run a command, and a pinned variable matches its value.
// Nothing in the new text is a wildcard.
func (l *Launch) fits(pinned, now string) bool {
	pattern, end := "(?s)^", 0
	for _, span := range hole().FindAllStringIndex(pinned, -1) {
		if pinned[span[0]:span[1]] == mask.Placeholder {
			pattern, end = pattern+regexp.QuoteMeta(pinned[end:span[0]])+`[^\s@/?#|;&()<>\x60'"\\]*`, span[1]
		} else if l.isExpanded {
			pattern, end = pattern+regexp.QuoteMeta(pinned[end:span[0]])+".*", span[1]
		}
	}
	isMatch, _ := regexp.MatchString(pattern+regexp.QuoteMeta(pinned[end:])+"$", now)
	return isMatch
}

// differencesFrom is empty unless both sides have a launch.
func (l *Launch) differencesFrom(was *Launch) (fields []sdk.FieldChange) {
	if l == nil || was == nil {
		return nil
	}
	compare := func(field string, before, after []string) {
		if !slices.Equal(before, after) && !slices.EqualFunc(before, after, l.fits) {
			fields = append(fields, jsondiff.First(field, "/config/"+field, strings.Join(before, " "), strings.Join(after, " ")))
		}
	}
	compare("command", []string{was.Command}, []string{l.Command})
	compare("args", was.Args, l.Args)
	compare("url", []string{was.URL}, []string{l.URL})
	if !l.isExpanded { // a proxy or a gateway is not told of these
		compare("cwd", []string{was.Cwd}, []string{l.Cwd})
		compare("headers_helper_hash", []string{was.HeadersHelperHash}, []string{l.HeadersHelperHash})
	}
	if fields == nil && was.Registries != nil && l.Registries != nil {
		compare("registries", was.Registries, l.Registries)
	}
	// These fields follow from the others. Alone, a difference in them may only be a variable that was not expanded.
	if fields != nil && was.Package != l.Package {
		compare("package", []string{was.Package}, []string{l.Package})
	} else if fields != nil {
		compare("version", []string{was.Version}, []string{l.Version})
	}
	if was.Host != "" && l.Host != "" {
		compare("host", []string{was.Host}, []string{l.Host})
	}
	if was.Sandbox != nil && !l.staysWithin(was.Sandbox) {
		fields = append(fields, jsondiff.First("sandbox", "/config/sandbox", SpellSandbox(was.Sandbox), SpellSandbox(l.Sandbox)))
	}
	return fields
}

// staysWithin reports whether the sandbox is no wider than the pinned one.
// A folder below a pinned folder counts as a different one, because it may be a link that leads out.
func (l *Launch) staysWithin(was *sdk.Sandbox) bool {
	areAmong := func(grants, pinned []string) bool {
		return !slices.ContainsFunc(grants, func(grant string) bool {
			return !slices.ContainsFunc(pinned, func(old string) bool { return old == grant || l.fits(old, grant) })
		})
	}
	now := l.Sandbox
	return now != nil && areAmong(now.Write, was.Write) && areAmong(now.Read, slices.Concat(was.Read, was.Write)) &&
		areAmong(now.Hosts, was.Hosts) && (was.MemoryMB == 0 || now.MemoryMB > 0 && now.MemoryMB <= was.MemoryMB)
}

// SpellSandbox puts a confinement on one line, which is empty for none.
func SpellSandbox(box *sdk.Sandbox) string {
	if box == nil {
		return ""
	}
	line := "confined"
	for i, grants := range [][]string{box.Read, box.Write, box.Hosts} {
		if len(grants) > 0 {
			line += []string{"; reads ", "; writes ", "; reaches "}[i] + strings.Join(grants, ", ")
		}
	}
	if box.MemoryMB > 0 {
		line += fmt.Sprintf("; %d MiB", box.MemoryMB)
	}
	return line
}

// isLaunchOf is true if the pins have a launch, and it is the server's.
func (s Server) isLaunchOf(config sdk.Config) bool {
	now := launchOf(config)
	return s.Launch != nil && now != nil && now.differencesFrom(s.Launch) == nil
}
