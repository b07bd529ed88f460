package artifacts

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// markdownLink finds the target of a link, or of a definition for links.
var markdownLink = lazyregexp.New(`(?:\]\(|^ {0,3}\[[^\]]+\]:)\s*(?:<([^>]+)>|([^\s)]+))`)

// addReferences adds what a skill's own texts link to, and the files that the commands in a skill or a prompt name.
func (d *draft) addReferences() {
	d.addHeldTasks()
	for _, file := range slices.Clone(d.Files) {
		if file.Form != sdk.FormText || !store.HasExtension(file.Name, ".md", ".mdc") {
			continue
		}
		c := &caller{draft: d, at: sdk.Location{File: file.File}, isAsked: true, isText: true}
		for line := range strings.Lines(file.Text) {
			c.at.Line++
			if d.Kind == sdk.KindSkill && (strings.Contains(line, "](") || strings.Contains(line, "]:")) {
				for _, found := range markdownLink().FindAllStringSubmatch(line, -1) {
					c.followLink(found[1] + found[2])
				}
			}
			for part := range strings.SplitSeq(line, "`") {
				if mayNameCode(part) {
					c.followLine(strings.TrimSuffix(strings.TrimSpace(part), "."))
				}
			}
		}
	}
}

// mayNameCode is a quick test that saves splitting most sentences into words.
func mayNameCode(text string) bool {
	return slices.ContainsFunc([]string{"/", "sh ", "python", "node ", "bun ", "deno ", "tsx ", "shell ", "source ", "cd "},
		func(mark string) bool { return strings.Contains(text, mark) }) || strings.HasPrefix(strings.TrimSpace(text), ". ")
}

func (c *caller) followLink(written string) {
	target, _, _ := strings.Cut(written, "#")
	if plain, err := url.PathUnescape(target); err == nil {
		target = plain
	}
	if target == "" || strings.Contains(target, ":") {
		return
	}
	paths := []string{filepath.Join(filepath.Dir(c.at.File), target)}
	if strings.HasPrefix(target, "/") {
		paths[0] = filepath.Join(c.source.finder.project.folder, target)
	} else if !store.IsTaken(paths[0]) {
		paths = c.pathsFor(target) // an agent also tries the skill's folder and the project
	}
	for _, file := range paths {
		// Another skill is judged as itself.
		if c.held[file] || isSkillFile(file) && c.source.claimed[filepath.Dir(file)] || !c.mayLookUp() {
			continue
		}
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		switch bound, isAllowed := c.boundOf(file); {
		case isAllowed && (store.HasExtension(file, textExtensions...) || leadsOut(file, bound) || startsAsText(file)):
			c.addFile(file, sdk.RoleBeside, bound)
		case !isAllowed && c.source.bound != "" && c.source.plugin == nil && !homeVariable().MatchString(target):
			c.addReference(c.at, true,
				"it links to %s, which is outside the folder, and was not read; scan a folder that holds both", target)
		}
	}
}

func startsAsText(name string) bool {
	_, isText := asText(startOf(name))
	return isText
}

// declaredPaths returns the paths that a manifest gives under a key.
func declaredPaths(manifest configfile.Node, key string) (paths []string) {
	paths = manifest.Get(key).Texts()
	for _, member := range manifest.Get(key).Members() {
		paths = append(paths, member.Get("source").Texts()...)
	}
	for i, written := range paths {
		paths[i] = pluginVariable().ReplaceAllLiteralString(written, "./")
	}
	return paths
}

// checkDeclared reports the paths of a manifest, or of a marketplace's entry, that lead out of the plugin or to nothing.
func (d *draft) checkDeclared(file *configfile.File, manifest configfile.Node, root string) {
	for _, key := range []string{"skills", "commands", "agents", "hooks", "contextFileName", "mcpServers", "lspServers", "monitors"} {
		for _, written := range declaredPaths(manifest, key) {
			switch target, at := filepath.Join(root, written), locate(file, manifest.Get(key)); {
			case written == "" || discover.IsURL(written) || strings.Contains(written, "*"):
			case filepath.IsLocal(written):
				if !store.IsTaken(target) {
					d.addReference(at, false, "it names %s, which does not exist; correct the path or remove it", written)
				}
			case key == "skills" && d.Scope == sdk.ScopeNamed && !filepath.IsAbs(written) && !leadsOut(target, d.source.bound):
				// Every skill of a named folder is read.
			default:
				d.addReference(at, true, "it names %s, which is outside the plugin, and was not read; move it inside", written)
			}
		}
	}
}

// checkEntry reports a marketplace's plugin that is not in the folder.
func (d *draft) checkEntry(file *configfile.File, entry configfile.Node) {
	root, written := rootOfEntry(d.source.folder, file, entry)
	switch at := locate(file, entry); {
	case written == "":
		// A marketplace can list hundreds, so the first stands for all.
		const remote = "plugins that are fetched from elsewhere were not read, such as "
		if !slices.ContainsFunc(d.Problems, func(problem sdk.Problem) bool { return strings.HasPrefix(problem.Message, remote) }) {
			d.addReference(at, false, remote+"%q; scan a copy of each that you want", entry.Get("name").Text())
		}
	case filepath.IsAbs(written) || leadsOut(root, d.source.bound):
		d.addReference(at, true, "it names %s, which is outside the folder, and was not read; scan that too", written)
	case !store.IsTaken(root):
		d.addReference(at, false, "it names %s, which does not exist; correct the path or remove it", written)
	default:
		d.checkDeclared(file, entry, root)
	}
}

// rootOfEntry returns the folder of a marketplace's plugin, and its path as it is written. That is "" for a remote one.
func rootOfEntry(folder string, file *configfile.File, entry configfile.Node) (root, written string) {
	written = cmp.Or(entry.Get("source").Text(), entry.Get("source.path").Text())
	root = filepath.Join(folder, file.Root().Get("metadata.pluginRoot").Text(), written)
	if discover.IsURL(written) || entry.Get("source.url").Text()+entry.Get("source.repo").Text() != "" {
		written = ""
	}
	return root, written
}
