// Package settings reads the files that choose, tune and lock checks, and waive findings.
package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// file is one settings file as it is written.
type file struct {
	// The files, folders or built packs whose checks run too, as with `--policy`. The lists of all files add up.
	Policies []string `toml:"policies"`
	// A public key. Only packs that are signed for it are accepted. `--verification-key` replaces the key of any file but the managed one,
	// and a project's key is ignored if your own file has one.
	VerificationKey string `toml:"verification_key"`
	// Each of these tables tunes the check with that id. One for a check that is not loaded gets a warning.
	Checks map[string]checkFields `toml:"checks"`
	// Each of these tables sets findings aside until a date, so that they fail no gate. It needs `check`, `reason` and `expires`, and
	// every other key narrows it.
	Waivers []waiverFields `toml:"waiver"`
	// What fails a run. Each key does what the flag of its name does, and that flag replaces the key of your file or the project's. The
	// gates of a file that can lock must be passed as well, whatever the flags say.
	Gates Gates `toml:"gates"`
	// The guards of the clients' hooks. No file can turn off a guard that another turns on. A file that sets one of a guard's `guard_` or
	// `allow_` keys voids the exceptions to that guard in the files with less authority.
	Hook Hook `toml:"hook"`
	// Where the advisories about the servers' packages are looked up. A project's table counts only if no flag and no other file sets
	// `osv` or names a dump.
	Packages Packages `toml:"packages"`
}

type checkFields struct {
	// The severity of the check's findings: `low`, `medium` or `high`.
	// Default: the check's own
	Severity sdk.Severity `toml:"severity"`
	// Replaces the parameters that it names, and merges tables key by key. `policy explain ID` lists them.
	// Default: the check's own
	Params map[string]any `toml:"params"`
	// With `false` the check does not run, as with `--disable-check`. With `true` it runs even if a scan would leave it out.
	// Default: the check's own
	Enabled *bool `toml:"enabled"`
	// Shows the check's findings, but lets them fail no gate, as with `--report-only`.
	// Default: `false`
	ReportOnly *bool `toml:"report_only"`
	// Ignores the settings and waivers that earlier files have for the check, the flags that would weaken it, and `--fail-on-new`. Only
	// the managed file and one named by `--settings` can lock. The run exits 4 if a locked check is not loaded.
	Locked bool `toml:"locked"`
}

func parse(path string, text []byte) (*file, error) {
	var f file
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return nil, errorAt(path, &unknown.Errors[0], unknownKey(unknown.Errors[0].Key()))
	}
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		return nil, configfile.HintAtUnseen(errorAt(path, invalid, describe(invalid, text)), text)
	}
	if err != nil {
		return nil, &textfile.Error{Path: path, Err: describe(err, text)}
	}
	for i, policy := range f.Policies {
		if policy == "" {
			return nil, &textfile.Error{Path: path, Err: errors.New("policies holds an empty path; remove it")}
		}
		f.Policies[i] = beside(path, policy)
	}
	if f.VerificationKey != "" {
		f.VerificationKey = beside(path, f.VerificationKey)
	}
	if err := cmp.Or(checkValues(text), f.Gates.validate(), f.Hook.validate(), f.Packages.validate()); err != nil {
		return nil, &textfile.Error{Path: path, Err: err}
	}
	return &f, nil
}

func beside(settingsPath, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(settingsPath), path)
}

func errorAt(path string, place *toml.DecodeError, err error) *textfile.Error {
	line, column := place.Position()
	return &textfile.Error{Path: path, Line: line, Column: column, Err: err}
}

func describe(err error, text []byte) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	// The library words a wrong type in Go's terms.
	if strings.HasPrefix(cause, "cannot ") {
		return cmp.Or(checkValues(text), errors.New("this value has the wrong type; a check is [checks.ID], and a waiver is [[waiver]]"))
	}
	return fmt.Errorf("invalid TOML: %s; correct this line", cause)
}

func unknownKey(key toml.Key) error {
	table, name := reflect.TypeFor[file](), key[0]
	switch {
	case key[0] == "checks" && len(key) > 2:
		table, name = reflect.TypeFor[checkFields](), key[2]
	case key[0] == "gates" && len(key) > 1:
		table, name = reflect.TypeFor[Gates](), key[1]
	case key[0] == "hook" && len(key) > 1:
		table, name = reflect.TypeFor[Hook](), key[1]
	case key[0] == "packages" && len(key) > 1:
		table, name = reflect.TypeFor[Packages](), key[1]
	case key[0] == "waiver" && len(key) > 1:
		table, name = reflect.TypeFor[waiverFields](), key[len(key)-1]
	}
	var known []string
	for field := range table.Fields() {
		if name := field.Tag.Get("toml"); name != "-" {
			known = append(known, name)
		}
	}
	return fmt.Errorf("unknown key %q; %s", name, nearest.Hint(name, known))
}
