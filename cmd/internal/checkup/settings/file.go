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

	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// file is one settings file as it is written.
type file struct {
	Policies        []string               `toml:"policies"`
	VerificationKey string                 `toml:"verification_key"`
	Checks          map[string]checkFields `toml:"checks"`
	Waivers         []waiverFields         `toml:"waiver"`
	Gates           Gates                  `toml:"gates"`
	Hook            Hook                   `toml:"hook"`
	Packages        Packages               `toml:"packages"`
}

type checkFields struct {
	Severity   sdk.Severity   `toml:"severity"`
	Params     map[string]any `toml:"params"`
	Enabled    *bool          `toml:"enabled"`
	ReportOnly *bool          `toml:"report_only"`
	Locked     bool           `toml:"locked"`
}

func parse(path string, text []byte) (*file, error) {
	var f file
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return nil, errorAt(path, &unknown.Errors[0], unknownKey(unknown.Errors[0].Key()))
	}
	if invalid, ok := errors.AsType[*toml.DecodeError](err); ok {
		return nil, errorAt(path, invalid, describe(invalid, text))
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

func errorAt(path string, place *toml.DecodeError, err error) error {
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
