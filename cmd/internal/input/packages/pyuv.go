package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// oldestUV is the first release that keeps the entry points of a wheel from writing outside the folder.
const oldestUV = "0.11.15"

// keptUVSettings say where packages come from and which are allowed. Others change the job: no-binary for a name outranks --no-build.
const keptUVSettings = "index index-url extra-index-url find-links no-index index-strategy keyring-provider native-tls system-certs " +
	"offline allow-insecure-host cache-dir no-cache http-proxy https-proxy no-proxy concurrent-downloads python-preference " +
	"exclude-newer exclude-newer-package prerelease resolution constraint-dependencies"

const droppedUVVariables = "UV_NO_BINARY UV_NO_BINARY_PACKAGE UV_NO_BUILD_PACKAGE UV_COMPILE_BYTECODE UV_CONFIG_FILE UV_NO_CONFIG " +
	"UV_WORKING_DIR UV_WORKING_DIRECTORY UV_PROJECT UV_REQUIRE_HASHES UV_NO_VERIFY_HASHES UV_OVERRIDE UV_EXCLUDE UV_BUILD_CONSTRAINT"

// uvSettings are those of the user's and the system's uv.toml. A project's never count.
type uvSettings map[string]any

func uvSettingsFiles() []string {
	if file := os.Getenv("UV_CONFIG_FILE"); file != "" {
		return []string{file}
	} else if isPyTrue(os.Getenv("UV_NO_CONFIG")) {
		return nil
	}
	home, _ := os.UserHomeDir()
	user := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	system := append(filepath.SplitList(cmp.Or(os.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg")), "/etc")
	if runtime.GOOS == "windows" {
		user, system = os.Getenv("APPDATA"), []string{os.Getenv("ProgramData")}
	}
	files := []string{filepath.Join(user, "uv", "uv.toml")}
	for _, folder := range system {
		if _, err := os.Stat(filepath.Join(folder, "uv", "uv.toml")); err == nil && !isPyTrue(os.Getenv("UV_NO_SYSTEM_CONFIG")) {
			return append(files, filepath.Join(folder, "uv", "uv.toml"))
		}
	}
	return files
}

// readUVSettings takes the files from the strongest to the weakest.
func readUVSettings(files []string) (uvSettings, error) {
	settings := uvSettings{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if errors.Is(err, os.ErrNotExist) && file != os.Getenv("UV_CONFIG_FILE") {
			continue
		}
		var top map[string]any
		if err != nil || toml.Unmarshal(data, &top) != nil {
			return nil, fmt.Errorf("%s cannot be read, so the index that it sets is not known; repair that file", file)
		}
		folder, _ := filepath.Abs(filepath.Dir(file))
		forPip, _ := top["pip"].(map[string]any)
		for _, table := range []map[string]any{forPip, top} {
			for key := range strings.FieldsSeq(keptUVSettings) {
				value := table[key]
				if strings.HasSuffix(key, "index-url") || key == "index" || key == "find-links" {
					value = anchoredIndex(value, folder)
				}
				if earlier, isList := settings[key].([]any); isList {
					later, _ := value.([]any)
					settings[key] = append(earlier, later...)
				} else if settings[key] == nil && value != nil {
					settings[key] = value
				}
			}
		}
	}
	return settings, nil
}

// checkUVConstraints refuses a file of constraints that could hold --no-binary.
func checkUVConstraints() error {
	for file := range strings.FieldsSeq(os.Getenv("UV_CONSTRAINT")) {
		data, err := os.ReadFile(file)
		hasOption := slices.ContainsFunc(strings.Fields(string(data)), func(word string) bool {
			return strings.HasPrefix(word, "--no-binary") || strings.HasPrefix(word, "--requirement") ||
				strings.HasPrefix(word, "--constraint") || strings.HasPrefix(word, "-r") || strings.HasPrefix(word, "-c")
		})
		if err != nil || hasOption || !filepath.IsAbs(file) || slices.Contains(data, 0) {
			return errors.New("UV_CONSTRAINT could make uv build a package; " +
				"name by its full path a file that holds only versions, or unset it")
		}
	}
	return nil
}

// anchoredIndex makes the paths of local indexes absolute.
func anchoredIndex(value any, folder string) any {
	switch value := value.(type) {
	case string:
		if !strings.Contains(value, ":") && !filepath.IsAbs(value) {
			return filepath.Join(folder, value)
		}
	case []any:
		for i := range value {
			value[i] = anchoredIndex(value[i], folder)
		}
	case map[string]any:
		value["url"] = anchoredIndex(value["url"], folder)
	}
	return value
}

func pyTexts(value any) (texts []string) {
	items, _ := value.([]any)
	for _, item := range items {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// withUVLogin adds the login that variables hold for a named index.
func withUVLogin(name, address string) string {
	prefix := "UV_INDEX_" + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
	user, password := os.Getenv(prefix+"_USERNAME"), os.Getenv(prefix+"_PASSWORD")
	if parsed, err := url.Parse(address); err == nil && user+password != "" {
		parsed.User = url.UserPassword(user, password)
		return parsed.String()
	}
	return address
}

func (s uvSettings) indexes() pyIndexes {
	x := pyIndexes{stopsAtFirst: true, isOffline: s["offline"] == true || isPyTrue(os.Getenv("UV_OFFLINE"))}
	for key := range strings.FieldsSeq("exclude-newer exclude-newer-package prerelease resolution constraint constraint-dependencies") {
		x.holdsBack = x.holdsBack || s[key] != nil || os.Getenv("UV_"+strings.ToUpper(strings.ReplaceAll(key, "-", "_"))) != ""
	}
	x.proxy, _ = s["https-proxy"].(string)
	isComma := func(r rune) bool { return r == ',' }
	for _, address := range append(strings.FieldsFunc(os.Getenv("UV_FIND_LINKS"), isComma), pyTexts(s["find-links"])...) {
		x.list = append(x.list, pyIndex{address: address, isFlat: true})
	}
	if s["no-index"] == true {
		x.finish("", true)
		return x
	}
	named := func(text string) string {
		if name, address, isNamed := strings.Cut(text, "="); isNamed && !strings.Contains(name, ":") {
			return withUVLogin(name, address)
		}
		return text
	}
	main := named(os.Getenv("UV_DEFAULT_INDEX"))
	for text := range strings.FieldsSeq(os.Getenv("UV_INDEX")) {
		x.list = append(x.list, pyIndex{address: named(text)})
	}
	tables, _ := s["index"].([]any)
	for _, item := range tables {
		table, _ := item.(map[string]any)
		name, _ := table["name"].(string)
		if address, _ := table["url"].(string); table["default"] == true {
			main = cmp.Or(main, withUVLogin(name, address))
		} else if table["explicit"] != true {
			x.list = append(x.list, pyIndex{address: withUVLogin(name, address), isFlat: table["format"] == "flat"})
		}
	}
	for _, address := range append(strings.Fields(os.Getenv("UV_EXTRA_INDEX_URL")), pyTexts(s["extra-index-url"])...) {
		x.list = append(x.list, pyIndex{address: address})
	}
	stored, _ := s["index-url"].(string)
	x.finish(cmp.Or(main, os.Getenv("UV_INDEX_URL"), stored), false)
	return x
}

type uvTool struct {
	pyDesk
	isThere  bool
	settings uvSettings
}

// call gives uv a settings file of our own, which also keeps it from looking for one in the folders above.
func (u uvTool) call(ctx context.Context, args ...string) (string, error) {
	file := filepath.Join(string(u.pyDesk), "settings.toml")
	data, err := toml.Marshal(u.settings)
	if err == nil {
		err = os.WriteFile(file, data, 0o600)
	}
	if err != nil {
		return "", err
	}
	defer os.Remove(file)
	env := launch.InheritedEnvironment()
	maps.DeleteFunc(env, func(name, _ string) bool {
		return slices.Contains(strings.Fields(droppedUVVariables), strings.ToUpper(name))
	})
	env["UV_NO_WRAP"], env["UV_PYTHON_DOWNLOADS"] = "1", "never"
	return u.run(ctx, env, "uv", append([]string{"--config-file", file, "--color", "never", "--no-progress"}, args...)...)
}

func (u uvTool) resolve(ctx context.Context, python pyInterpreter, wanted []pyRequirement, withDependencies bool) ([]pyWheel, error) {
	_, list, err := u.request(wanted)
	if err != nil {
		return nil, err
	}
	args := []string{"pip", "compile", list, "--no-build", "--no-sources", "--no-header", "--format", "pylock.toml",
		"--python", python.Program}
	if !withDependencies {
		args = append(args, "--no-deps")
	}
	lock, err := u.call(ctx, args...)
	if err != nil {
		return nil, err
	}
	return parsePyLock(lock)
}

// install copies the files, because a write through a hard link would reach uv's cache.
// The hashes restrict uv to the files that were resolved.
func (u uvTool) install(ctx context.Context, python pyInterpreter, wheels []pyWheel, site string) error {
	if len(wheels) == 0 {
		return nil
	}
	var lines []string
	for _, wheel := range wheels {
		if lines = append(lines, wheel.name+"=="+wheel.version); wheel.digest != "" {
			lines[len(lines)-1] += " --hash=" + wheel.digest
		}
	}
	_, list, err := u.requestLines(lines)
	if err == nil {
		_, err = u.call(ctx, "pip", "install", "--quiet", "--requirements", list, "--no-deps", "--no-build", "--no-sources",
			"--link-mode", "copy", "--python", python.Program, "--target", site)
	}
	return err
}

// parsePyLock reads a pylock.toml, and takes of each package the wheel that is most particular to this system.
func parsePyLock(text string) (wheels []pyWheel, err error) {
	var lock struct {
		Packages []struct {
			Name, Version string
			Wheels        []struct {
				Name, URL, Path string
				Published       time.Time `toml:"upload-time"`
				Hashes          map[string]string
			}
		}
	}
	if err := toml.Unmarshal([]byte(text), &lock); err != nil {
		return nil, fmt.Errorf("the answer of uv cannot be read: %w", err)
	}
	for _, locked := range lock.Packages {
		choices := map[string]pyWheel{}
		for _, file := range locked.Wheels {
			wheel := pyWheel{name: pyName(locked.Name), version: locked.Version, digest: pyDigest(file.Hashes["sha256"]), path: file.Path}
			if address, err := url.Parse(file.URL); err == nil && file.URL != "" {
				if wheel.file = path.Base(address.Path); address.Scheme == "file" {
					wheel.path = filepath.FromSlash(address.Path)
				}
			}
			wheel.file = cmp.Or(file.Name, wheel.file, filepath.Base(file.Path))
			if !file.Published.IsZero() {
				wheel.published = file.Published.Format(time.RFC3339)
			}
			choices[wheelRank(wheel.file)] = wheel
		}
		if len(choices) == 0 {
			return nil, fmt.Errorf("URL dependency: %s", locked.Name)
		}
		wheel := choices[slices.Max(slices.Collect(maps.Keys(choices)))]
		if wheel.digest == "" && wheel.path != "" {
			wheel.digest, _ = digestOf(wheel.path, "sha256") // without one, the release says that it is not known
		}
		isHex := strings.Trim(strings.TrimPrefix(wheel.digest, "sha256:"), "0123456789abcdef") == ""
		if _, isValid := parsePyVersion(wheel.version); !isValid || !isHex {
			return nil, fmt.Errorf("the index gives %s a version or a hash that is none", wheel.name)
		}
		wheels = append(wheels, wheel)
	}
	return wheels, nil
}

// wheelRank sorts the wheels that fit a system as installers do: by platform, by binary interface, by Python and by build.
func wheelRank(file string) string {
	parts := strings.Split(strings.TrimSuffix(file, ".whl"), "-")
	if len(parts) < 5 {
		return ""
	}
	tags, build := parts[len(parts)-3:], strings.Join(parts[2:len(parts)-3], "")
	return fmt.Sprintf("%t %t %t %t %8s %s %20s", tags[2] != "any", tags[1] != "none", tags[1] != "abi3", strings.HasPrefix(tags[0], "cp"),
		tags[0][strings.LastIndex(tags[0], ".")+1:], tags[2], build)
}
