package packages

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// prepareNode completes a repository whose Source is a Node.js project. npm sees only the names and versions that it asks for.
func prepareNode(ctx context.Context, fetched *Fetched, target Target, into, repository string) (err error) {
	location, _ := filepath.Rel(into, fetched.Source)
	root, err := readModule(into, filepath.ToSlash(location))
	if err != nil {
		return errors.New("its package.json cannot be read as JSON; name a commit at which it can")
	}
	root.isProject = true
	fetched.Release.InstallScripts = asFacts(slices.Concat(root.scripts, scriptsOf(root.manifest, "preprepare", "prepare", "postprepare")))
	if !root.manifest.Get("workspaces").IsAbsent() && root.manifest.Get("bin").IsAbsent() {
		fetched.cannotBuild("it holds several packages; name the server's folder, as in git+URL#subdirectory=FOLDER")
		return nil
	}
	tool, err := newNPM(into)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, tool.close()) }()
	var locked []lockedModule
	for _, folder := range slices.Compact([]string{fetched.Source, repository}) {
		for _, name := range []string{shrinkwrapFile, "package-lock.json"} {
			if lock, err := readJSONWithin(folder, name); err == nil && locked == nil {
				locked = readLock(lock)
			}
		}
	}
	workspace, _ := readJSONWithin(repository, "package.json")
	if err := cmp.Or(tool.setProject(fetched.wishesOf(root, workspace)), tool.prefer(locked)); err != nil {
		return err
	}
	lock, err := tool.install(ctx, false)
	if npmErrorCode(err) == "ERESOLVE" { // its overrides, or another package manager, may have let that pass
		lock, err = tool.install(ctx, false, "--legacy-peer-deps")
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		addUnknown(&fetched.Release, "dependencies", err.Error())
		fetched.CannotStart = cannotInstall(err)
		return nil
	}
	tree, err := tool.moveTree(lock, into, root.location, &fetched.Release)
	if err != nil {
		return err
	}
	return fetched.completeNode(ctx, target, tool.notes(), tree, root, into)
}

// wishesOf returns the lists of a project's dependencies that a registry can serve, and notes the others.
func (f *Fetched) wishesOf(root *npmModule, workspace configfile.Node) map[string]map[string]string {
	wishes, seen := map[string]map[string]string{"dependencies": {}, "optionalDependencies": {}}, map[string]bool{}
	add := func(from configfile.Node, to string, isNeeded bool) {
		for _, wish := range from.Members() {
			switch spec := wish.Text(); {
			case seen[wish.Key]:
			case isOfRegistry(wish.Key, spec):
				wishes[to][wish.Key] = spec
			default:
				if why := addForeign(&f.Release, wish.Key, spec, true); isNeeded {
					f.CannotStart = cmp.Or(f.CannotStart, why)
				}
			}
			seen[wish.Key] = true
		}
	}
	add(root.manifest.Get("optionalDependencies"), "optionalDependencies", false)
	add(root.manifest.Get("dependencies"), "dependencies", true)
	add(root.manifest.Get("devDependencies"), "dependencies", false)
	add(root.manifest.Get("peerDependencies"), "optionalDependencies", false)
	if !workspace.Get("workspaces").IsAbsent() && buildOf(root) != nil {
		add(workspace.Get("devDependencies"), "dependencies", false) // which may have the compiler
	}
	maps.DeleteFunc(wishes, func(_ string, list map[string]string) bool { return len(list) == 0 })
	return wishes
}

// startOfProject returns the start of a project that declares no program.
// It returns false if there is neither a start script nor a main file.
func (node *nodeRuntime) startOfProject(m *npmModule, top string, args []string) (Step, bool) {
	if script := m.manifest.Get("scripts").Get("start").Text(); script != "" {
		return node.script(m, top, "start", strings.TrimSpace(script+" "+launch.Join(args))), true
	}
	main := path.Clean("/" + m.manifest.Get("main").Text())[1:]
	return node.start(m, top, path.Base(m.name), main, args), main != ""
}
