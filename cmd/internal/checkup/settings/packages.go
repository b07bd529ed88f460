package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/osv"
)

// OSVVariable names another address for OSV's API.
const OSVVariable = "MCP_CHECKUP_OSV_URL"

// Packages is [packages], which says where advisories are looked up.
type Packages struct {
	// Asks OSV about the servers' packages, as with `--osv`. A file that can lock holds its value against the flag, and only its own
	// address and mirrors then count.
	// Default: `false`
	AsksOSV *bool `toml:"osv"`
	// Another address for OSV's API, with HTTPS or on this machine. Its variable is `MCP_CHECKUP_OSV_URL`.
	// Default: OSV's own
	URL string `toml:"osv_url"`
	// Downloaded dumps of OSV to read, as with `--osv-dump`. Those of all files and flags add up.
	Dumps []string `toml:"osv_dumps"`
	// The hosts of other registries whose packages OSV may be told of.
	Mirrors []string `toml:"mirrors"`
}

func (p Packages) validate() error {
	if err := osv.CheckURL(cmp.Or(p.URL, osv.PublicURL)); err != nil {
		return fmt.Errorf("osv_url %w", err)
	}
	if slices.Contains(p.Dumps, "") {
		return errors.New("osv_dumps holds an empty path; remove it")
	}
	return nil
}

func (p Packages) decides() bool { return p.AsksOSV != nil || len(p.Dumps) > 0 }

// Packages merges the settings: the flags override the user's file, and the files that can lock override both. Dumps add up.
// A project's table counts only if none of those says whether to look up. The URL is "" unless the API is to be asked.
func (s *Settings) Packages(flags Packages) (sum Packages, warnings []string, err error) {
	flags.URL = os.Getenv(OSVVariable)
	of := map[Authority][]source{}
	for _, source := range s.sources {
		of[source.authority] = append(of[source.authority], source)
	}
	layers := slices.Concat(of[Personal], []source{{file: file{Packages: flags}}}, of[Organisation], of[Managed])
	for _, project := range of[Project] {
		own := project.Packages
		if !slices.ContainsFunc(layers, func(layer source) bool { return layer.Packages.decides() }) {
			layers = slices.Insert(layers, 0, project)
		} else if own.URL != "" || len(own.Dumps)+len(own.Mirrors) > 0 || own.AsksOSV != nil && !*own.AsksOSV {
			warnings = append(warnings, "a flag or another file decides on lookups, so [packages] of "+project.path+" is ignored")
		}
	}
	for _, layer := range layers {
		p := layer.Packages
		if layer.authority >= Organisation && p.AsksOSV != nil {
			if sum.URL = ""; flags.AsksOSV != nil && *flags.AsksOSV != *p.AsksOSV {
				return sum, nil, fmt.Errorf("%s sets osv = %t; leave out --osv", layer.path, *p.AsksOSV)
			}
			sum.Mirrors = nil
		}
		sum.AsksOSV, sum.URL, sum.Mirrors = cmp.Or(p.AsksOSV, sum.AsksOSV), cmp.Or(p.URL, sum.URL), append(sum.Mirrors, p.Mirrors...)
		for _, dump := range p.Dumps {
			if layer.path != "" {
				dump = beside(layer.path, fromHome(dump))
			}
			sum.Dumps, err = append(sum.Dumps, dump), cmp.Or(err, osv.CheckDump(dump))
		}
	}
	if sum.URL = cmp.Or(sum.URL, osv.PublicURL); sum.AsksOSV == nil || !*sum.AsksOSV {
		sum.URL = ""
	} else if invalid := osv.CheckURL(sum.URL); invalid != nil {
		err = fmt.Errorf("%s %w", OSVVariable, invalid)
	}
	return sum, warnings, err
}
