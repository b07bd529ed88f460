package fleetdiff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var homeFolder = lazyregexp.New(`(^|[\s="',:])(?:/home/|/Users/|[A-Za-z]:[\\/]Users[\\/])[^/\\\s"']+`)

// portable writes a text in the same way for every user.
// It masks the text again, because an earlier release may have recognised fewer secrets.
func portable(config sdk.Config, text string) string {
	if text == "" {
		return ""
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(config.Folders[b])-len(config.Folders[a]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(config.Folders), longestFirst) {
		if folder := config.Folders[name]; len(folder) > 1 {
			text = strings.ReplaceAll(text, folder, "${"+name+"}")
		}
	}
	return new(mask.Masker).Text(withoutHome(text))
}

func withoutHome(text string) string { return homeFolder().ReplaceAllString(text, "$1~") }

// commandOf quotes the arguments that hold a space, so that two lines look the same only if they are the same.
func commandOf(config sdk.Config) string {
	words := []string{config.Command}
	for _, arg := range config.Args {
		// A version has a row of its own.
		for _, separator := range []string{"@", "==", ":"} {
			name, isCut := strings.CutSuffix(arg, separator+config.Version)
			if isCut && config.Package != "" && strings.Contains(name, config.Package) {
				arg = name
			}
		}
		if arg == "" || strings.Contains(arg, " ") {
			arg = `"` + arg + `"`
		}
		words = append(words, arg)
	}
	return portable(config, strings.Join(words, " "))
}

// sourceOf says what a server runs, in any version. It is "" for a dump.
func sourceOf(config sdk.Config) string {
	if source := config.Package + config.Host; source != "" {
		return portable(config, source)
	}
	return cmp.Or(commandOf(config), portable(config, config.URL))
}

// launchOf has the name and the value of each field that decides what runs.
func launchOf(config sdk.Config) [][2]string {
	return [][2]string{
		{"command", commandOf(config)},
		{"url", portable(config, config.URL)},
		{"cwd", portable(config, config.Cwd)},
		{"env", strings.Join(config.Env, " ")},
		{"headers", strings.Join(config.Headers, " ")},
		{"headers_helper_hash", config.HeadersHelperHash},
		{"sandbox", portable(config, baseline.SpellSandbox(config.Sandbox))},
	}
}

func launchParts(was, now sdk.Config, withHosts bool) (parts []Part) {
	before, after := launchOf(was), launchOf(now)
	// The value of a variable is in no inventory, but the host that it names is.
	if withHosts {
		before = append(before, [2]string{"hosts", strings.Join(was.Hosts, " ")})
		after = append(after, [2]string{"hosts", strings.Join(now.Hosts, " ")})
	}
	for i, field := range after {
		if field != before[i] {
			parts = append(parts, changedPart(field[0], before[i][1], field[1]))
		}
	}
	return parts
}

func (c *comparer) serverMark(server sdk.Server) mark {
	return c.markOf(Server, server.Name, sourceOf(server.Config))
}

func (c *comparer) launchMark(server sdk.Server) mark {
	return c.markOf(Launch, server.Name, fmt.Sprintf("%q %q", launchOf(server.Config), server.Config.Hosts))
}

// surfaceMark is the same in any order of the tools.
func (c *comparer) surfaceMark(server sdk.Server) mark {
	sum := c.markOf(Tools, server.Name, server.InstructionsHash)
	for _, tool := range server.Tools {
		sum += c.markOf(tool.Hash, tool.FieldHashes["title"], tool.FieldHashes["annotations"], tool.FieldHashes["output_schema"])
	}
	return sum
}

func serverChange(server sdk.Server, change string) Change {
	return Change{Kind: Server, Name: server.Name, Key: sourceOf(server.Config), Change: change}
}

func addedServer(server sdk.Server) Change {
	added := serverChange(server, Added)
	added.After = server.Config.Version
	return added
}

// compareServers compares a machine's servers. It returns false if one of them can no longer be seen.
func (c *comparer) compareServers(was, now *machine) (seesAll bool) {
	left := map[string]sdk.Server{}
	for _, server := range was.Inventory.Servers {
		left[server.Name] = server
	}
	var others []sdk.Server
	seesAll = true
	for _, server := range now.Inventory.Servers {
		if old, isKnown := left[server.Name]; isKnown {
			delete(left, server.Name)
			seesAll = c.compareServer(was, now, old, server) && seesAll
		} else {
			others = append(others, server)
		}
	}
	// A name also changes when a namesake comes or goes.
	launchKey := func(server sdk.Server) string { return fmt.Sprintf("%q", launchOf(server.Config)) }
	byLaunch := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		if sourceOf(left[name].Config) != "" {
			byLaunch[launchKey(left[name])] = name
		}
	}
	for _, server := range others {
		name, hasTwin := byLaunch[launchKey(server)]
		old, isLeft := left[name]
		if !hasTwin || !isLeft {
			c.add(now, addedServer(server), c.serverMark(server))
			continue
		}
		delete(left, name)
		renamed := serverChange(server, Renamed)
		renamed.Before, renamed.After = old.Name, server.Name
		c.add(now, renamed, 0)
		seesAll = c.compareServer(was, now, old, server) && seesAll
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		gone := serverChange(left[name], Removed)
		if isHidden(left[name], now.Inventory) {
			gone.Change, gone.Reason, seesAll = NotMeasured, unreadConfig, false
		}
		c.add(now, gone, 0)
	}
	return seesAll
}

const unreadConfig = "its config could not be read"

func isUnread(file string, now *sdk.Inventory) bool {
	return slices.ContainsFunc(now.ConfigErrors, func(config sdk.ConfigError) bool { return config.File == file })
}

// isHidden reports whether a server that is missing from the inventory may still be there.
// A server behind a gateway also depends on its client's config.
func isHidden(server sdk.Server, now *sdk.Inventory) bool {
	return isUnread(server.Config.File, now) || server.Config.Behind != "" && len(now.ConfigErrors) > 0
}

// compareServer compares one server. It returns false if the server was measured before and is not now.
func (c *comparer) compareServer(past, m *machine, was, now sdk.Server) bool {
	if parts := launchParts(was.Config, now.Config, past.tellsHosts && m.tellsHosts); parts != nil {
		launch := serverChange(now, Launch)
		launch.Parts = parts
		c.add(m, launch, c.launchMark(now))
	}
	if was.Config.Package == now.Config.Package && was.Config.Version != now.Config.Version {
		version := serverChange(now, Version)
		version.Before, version.After = versionsOf([]string{was.Config.Version}), versionsOf([]string{now.Config.Version})
		c.add(m, version, c.versionMark(now))
	}
	switch wasMeasured, isMeasured := was.Status == sdk.StatusOK, now.Status == sdk.StatusOK; {
	case wasMeasured && !isMeasured:
		lost := serverChange(now, NotMeasured)
		lost.Reason = cmp.Or(now.Error, now.Status)
		c.add(m, lost, 0)
		return false
	case isMeasured && !wasMeasured:
		c.add(m, serverChange(now, Measured), 0)
	case isMeasured:
		if parts := surfaceParts(was, now); parts != nil {
			tools := serverChange(now, Tools)
			tools.Parts = parts
			c.add(m, tools, c.surfaceMark(now))
		}
	}
	return true
}

func (c *comparer) versionMark(server sdk.Server) mark {
	return c.markOf(Version, server.Config.Package, server.Config.Version)
}

// surfaceParts lists the changed parts first, and then those that were added or removed.
func surfaceParts(was, now sdk.Server) (parts []Part) {
	if was.InstructionsHash != now.InstructionsHash {
		parts = append(parts, changedPart("(instructions)", was.Instructions, now.Instructions))
	}
	left := map[string][]sdk.Tool{}
	for _, tool := range was.Tools {
		left[tool.Name] = append(left[tool.Name], tool)
	}
	var others []Part
	for _, tool := range now.Tools {
		twins := left[tool.Name]
		if len(twins) == 0 {
			others = append(others, Part{Name: tool.Name, Change: Added})
			continue
		}
		old := twins[0]
		left[tool.Name] = twins[1:]
		if fields := changedFields(old, tool); fields != nil || old.Hash != tool.Hash {
			part := changedPart(tool.Name, old.Description, tool.Description)
			part.Fields = fields
			parts = append(parts, part)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		if len(left[name]) > 0 {
			others = append(others, Part{Name: name, Change: Removed})
		}
	}
	return append(parts, others...)
}

func changedFields(was, now sdk.Tool) (fields []string) {
	for _, field := range []string{"title", "description", "input_schema", "output_schema", "annotations"} {
		if len(was.FieldHashes) > 0 && len(now.FieldHashes) > 0 && was.FieldHashes[field] != now.FieldHashes[field] {
			fields = append(fields, field)
		}
	}
	return fields
}
