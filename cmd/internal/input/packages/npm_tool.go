package packages

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/download"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

//go:embed npm_guard.cjs
var npmGuard string

// npmOptions override the user's settings that would run code, or change what is installed and where.
// Without workspaces, npm takes no folder above for its project.
const npmOptions = `--ignore-scripts --git=mcp-checkup-runs-no-git --workspaces=false --global=false --location=project --dry-run=false
	--audit=false --fund=false --update-notifier=false --progress=false --color=false --loglevel=error --json`

// npmSettings are passed as variables, since older releases do not know them as options.
// URLs are left to the guard: npm 12 would refuse the registry's own archive of a package that bundles others.
const npmSettings = `allow_git=none allow_file=none allow_directory=none allow_remote=all install_strategy=hoisted
	omit_lockfile_registry_resolved=true`

// maxInstalled is for a package with all its dependencies.
const maxInstalled = 4 << 30

// npmTool is the user's npm in a folder of its own, which may come to hold the user's logins and so must be removed.
type npmTool struct {
	folder string
	env    launch.Environment
}

func newNPM(parent string) (*npmTool, error) {
	if !hasTool("npm") {
		return nil, errors.New("npm is not on PATH; install Node.js with npm")
	}
	n := &npmTool{folder: filepath.Join(parent, ".npm-work"), env: launch.InheritedEnvironment()}
	guard := filepath.Join(n.folder, "guard.cjs")
	n.env.Set("NODE_OPTIONS", n.env["NODE_OPTIONS"]+` --require "`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(guard)+`"`)
	n.env.Set("NODE_DISABLE_COMPILE_CACHE", "1") // which npm would leave in the user's temporary folder
	for setting := range strings.FieldsSeq(npmSettings) {
		key, value, _ := strings.Cut("npm_config_"+setting, "=")
		for name := range n.env {
			if strings.EqualFold(strings.ReplaceAll(name, "-", "_"), key) {
				n.env.Unset(name)
			}
		}
		n.env.Set(key, value)
	}
	if err := os.Mkdir(n.folder, 0o700); err != nil {
		return nil, err
	}
	return n, errors.Join(os.WriteFile(guard, []byte(npmGuard), 0o600), n.setProject(nil), n.prefer(nil))
}

// close removes the folder. Call it before starting anything in the folder above.
func (n *npmTool) close() error { return os.RemoveAll(n.folder) }

func (n *npmTool) setProject(lists map[string]map[string]string) error {
	project := map[string]any{"name": "mcp-checkup-project", "private": true}
	for name, list := range lists {
		project[name] = list
	}
	return os.WriteFile(filepath.Join(n.folder, "package.json"), jsonio.Encode(project), 0o600)
}

// prefer has npm choose the locked versions wherever a range allows one.
func (n *npmTool) prefer(locked []lockedModule) error {
	versions := map[string][]string{}
	for _, m := range locked {
		if m.foreign == "" {
			versions[m.name] = append(versions[m.name], m.version)
		}
	}
	return os.WriteFile(filepath.Join(n.folder, "preferred.json"), jsonio.Encode(versions), 0o600)
}

var (
	npmPrefix = lazyregexp.New(`(?m)^npm (?:error|ERR!) ?`)
	npmCode   = lazyregexp.New(`(?m)^code (\w+)\r?$`)
	npmNoise  = lazyregexp.New(`(?m)^(?:A complete log|Log files were not|You can rerun|` +
		`\s+\S+-debug\S*\.log|(?:404 +)?(?:Note that|tarball,)).*$`)
)

// run returns what npm prints. A spec must follow "--".
func (n *npmTool) run(ctx context.Context, command string, args ...string) (configfile.Node, error) {
	output, err := runTool(ctx, launch.Command{Program: "npm", Dir: n.folder, Env: n.env,
		Args: slices.Concat([]string{command}, strings.Fields(npmOptions), args)})
	if failure, isFailure := errors.AsType[*toolError](err); isFailure {
		failure.stderr, _, _ = strings.Cut(failure.stderr, "\n{") // older releases repeat it as JSON
		failure.stderr = npmNoise().ReplaceAllString(npmPrefix().ReplaceAllString(failure.stderr, ""), "")
	}
	if output = bytes.TrimSpace(output); !jsonio.IsValid(output) {
		output = nil
	}
	return configfile.Node{Raw: output}, err
}

// npmErrorCode returns npm's code for an error, such as "E404", or "".
func npmErrorCode(err error) string {
	if failure, isFailure := errors.AsType[*toolError](err); isFailure {
		if groups := npmCode().FindStringSubmatch(failure.stderr); groups != nil {
			return groups[1]
		}
	}
	return ""
}

// pack downloads the archive that npx would choose, and returns its path and the version that the registry gives it.
func (n *npmTool) pack(ctx context.Context, target Target) (archive, version string, err error) {
	_, err = n.run(ctx, "pack", "--pack-destination=.", "--", target.Name+"@"+cmp.Or(target.Version, "*"))
	switch code := npmErrorCode(err); {
	case code == "E404":
		return "", "", errors.New("npm's registry has no such package, or not for your login; check its name, and npm's registry and login")
	case code == "ETARGET" || code == "ENOVERSIONS":
		return "", "", fmt.Errorf("npm's registry has no such version that your settings allow; see: npm view %s versions", target.Name)
	case code == "E401" || code == "E403" || code == "ENEEDAUTH":
		return "", "", fmt.Errorf("npm's registry refuses it (%s); check your access, and log in with: npm login", code)
	case err != nil && ctx.Err() == nil:
		return "", "", fmt.Errorf("%w; check npm's registry and your network", err)
	case err != nil:
		return "", "", err
	}
	notes := n.notes()
	if err := notes.checkGuard(); err != nil {
		return "", "", err
	}
	files, _ := os.ReadDir(n.folder)
	at := slices.IndexFunc(files, func(file os.DirEntry) bool { return filepath.Ext(file.Name()) == ".tgz" })
	if at < 0 || len(notes.manifests) == 0 {
		return "", "", errors.New("npm pack left no archive; update npm")
	}
	return filepath.Join(n.folder, files[at].Name()), notes.manifests[0].Get("version").Text(), nil
}

// install resolves the project, and returns its lock file. Unless onlyResolve is set, it also fills node_modules.
func (n *npmTool) install(ctx context.Context, onlyResolve bool, options ...string) (configfile.Node, error) {
	if n.notes().npm == "" {
		// The guard is tested with a command that cannot fetch anything.
		if _, err := n.run(ctx, "pack", "--dry-run", "--offline", "--", "mcp-checkup-project@0.0.0"); ctx.Err() != nil {
			return configfile.Node{}, err
		}
	}
	if err := n.notes().checkGuard(); err != nil {
		return configfile.Node{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go cancelBeyond(ctx, cancel, n.folder, maxInstalled)
	_, err := n.run(ctx, "install", append(options, "--package-lock", "--save",
		"--lockfile-version=3", "--include=optional", "--include=peer",
		"--bin-links", "--engine-strict=false", "--package-lock-only="+strconv.FormatBool(onlyResolve))...)
	if err != nil {
		return configfile.Node{}, err
	}
	return readJSONWithin(n.folder, "package-lock.json")
}

// cancelBeyond bounds what npm unpacks, since it has no limit of its own.
func cancelBeyond(ctx context.Context, cancel context.CancelCauseFunc, folder string, limit int64) {
	for download.SizeOf(folder) <= limit {
		select {
		case <-ctx.Done():
			return
		case <-time.After(2 * time.Second):
		}
	}
	cancel(fmt.Errorf("the dependencies unpack to more than the limit of %d MiB", limit>>20))
}

// npmNotes are what the guard has seen.
type npmNotes struct {
	// npm is the path of npm's own script.
	npm       string
	manifests []configfile.Node
}

func (n *npmTool) notes() (notes npmNotes) {
	data, _ := os.ReadFile(filepath.Join(n.folder, "notes")) // without it, checkGuard fails
	for line := range bytes.Lines(data) {
		note := configfile.Node{Raw: bytes.TrimSpace(line)}
		if script := note.Get("npm").Text(); script != "" {
			notes.npm = script
		} else if jsonio.IsValid(note.Raw) {
			notes.manifests = append(notes.manifests, note)
		}
	}
	return notes
}

func (notes npmNotes) checkGuard() error {
	if notes.npm == "" {
		return errors.New("this npm cannot be kept from running a package's code; put npm 7 or later on PATH, " +
			"with no wrapper that drops NODE_OPTIONS")
	}
	return nil
}
