package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/policies"
)

// The names of a project's file, and of the user's in their own folder.
const (
	ProjectFile = ".mcp-checkup.toml"
	UserFile    = "settings.toml"
)

// ManagedPath returns the machine-wide file, in a folder that only an administrator can write.
func ManagedPath() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/mcp-checkup/settings.toml"
	case "windows":
		return `C:\Program Files\mcp-checkup\settings.toml`
	}
	return "/etc/mcp-checkup/settings.toml"
}

// Authority says how far a file can override earlier files and flags.
type Authority int

// The authorities.
const (
	Personal     Authority = iota // the user's file
	Project                       // which cannot replace the user's verification key
	Organisation                  // --settings, which can lock checks and hold gates
	Managed                       // which can also fix the verification key
)

// Settings is the sum of the files that were added. Its zero value sets nothing.
type Settings struct {
	// Files are those that were added.
	Files   []string
	Waivers []*Waiver
	// Overruled says what a file of more authority has set aside.
	Overruled []string

	sources  []source
	key      source // that of the verification key
	tunings  []tuning
	lockedBy map[string]string // by upper-case id
	// mutex guards the status of the waivers.
	mutex sync.Mutex
}

type source struct {
	file
	path      string
	authority Authority
}

type tuning struct {
	checkFields
	file, id  string
	authority Authority
}

// Add lays a file over the earlier ones.
func (s *Settings) Add(path string, text []byte, authority Authority) error {
	f, err := parse(path, text)
	if err != nil {
		return err
	}
	added := source{*f, path, authority}
	switch s.Files, s.sources = append(s.Files, path), append(s.sources, added); {
	case f.VerificationKey == "" || store.IsSame(f.VerificationKey, s.key.VerificationKey) && authority != Managed:
	case authority == Project && s.key.VerificationKey != "":
		s.Overruled = append(s.Overruled, fmt.Sprintf("%s sets the verification key, so that of %s is ignored", s.key.path, path))
	default:
		s.key = added
	}
	for _, id := range slices.Sorted(maps.Keys(f.Checks)) {
		fields := f.Checks[id]
		switch {
		case fields.Severity != "" && fields.Severity.Rank() == 0:
			fault := fmt.Errorf("the severity of %s is %q; it must be low, medium or high", id, fields.Severity)
			return &textfile.Error{Path: path, Err: fault}
		case fields.Locked && authority < Organisation:
			fault := errors.New("only the managed file and one named by --settings can lock a check; move the lock there")
			return &textfile.Error{Path: path, Err: fault}
		case fields.Locked:
			s.lock(id, path)
		}
		s.tunings = append(s.tunings, tuning{fields, path, id, authority})
	}
	waivers, err := readWaivers(path, text, f.Waivers, authority)
	for _, waiver := range waivers {
		if waiver.Labels != nil && s.IsLocked(waiver.Check) {
			waiver.Status = Locked // whoever runs the command chooses its labels
		}
	}
	s.Waivers = append(s.Waivers, waivers...)
	return err
}

func (s *Settings) lock(id, path string) {
	if s.lockedBy == nil {
		s.lockedBy = map[string]string{}
	}
	s.lockedBy[strings.ToUpper(id)] = path
	s.tunings = slices.DeleteFunc(s.tunings, func(earlier tuning) bool {
		if strings.EqualFold(earlier.id, id) {
			s.overrule(id, "the setting in "+earlier.file)
		}
		return strings.EqualFold(earlier.id, id)
	})
	for _, waiver := range s.Waivers {
		if strings.EqualFold(waiver.Check, id) {
			waiver.Status = Locked
		}
	}
}

func (s *Settings) overrule(id, what string) {
	s.Overruled = append(s.Overruled, fmt.Sprintf("%s is locked by %s, so %s is ignored", id, s.lockedBy[strings.ToUpper(id)], what))
}

// IsLocked reports whether flags and earlier files are unable to change a check.
func (s *Settings) IsLocked(id string) bool { return s.lockedBy[strings.ToUpper(id)] != "" }

// IgnoreProjectOn drops the project's settings for a check. because names the file that requires the check.
func (s *Settings) IgnoreProjectOn(id, because string) {
	s.tunings = slices.DeleteFunc(s.tunings, func(t tuning) bool {
		isIgnored := t.authority == Project && strings.EqualFold(t.id, id)
		if isIgnored {
			s.Overruled = append(s.Overruled, fmt.Sprintf("%s holds servers to %s, so the setting in %s is ignored", id, because, t.file))
		}
		return isIgnored
	})
}

// HasLocks reports whether any check is locked.
func (s *Settings) HasLocks() bool { return len(s.lockedBy) > 0 }

// Policies returns the packs to load, given those of flags. Conftest's ids go to the first pack that wants them,
// so a project's come last: it could otherwise take the id of a locked check, and then switch the real one off.
func (s *Settings) Policies(flags []string) []string {
	of := map[Authority][]string{}
	for _, source := range s.sources {
		of[source.authority] = append(of[source.authority], source.Policies...)
	}
	return slices.Concat(of[Managed], of[Organisation], flags, of[Personal], of[Project])
}

// LockersPolicies returns the packs that are named by the files which can lock a check.
func (s *Settings) LockersPolicies() (paths []string) {
	for _, source := range s.sources {
		if source.authority >= Organisation {
			paths = append(paths, source.Policies...)
		}
	}
	return paths
}

// VerificationKey returns the key that holds, given that of the flag.
func (s *Settings) VerificationKey(flag string) (string, error) {
	if s.key.authority == Managed && flag != "" && flag != s.key.VerificationKey {
		return "", fmt.Errorf("%s sets the verification key; leave out --verification-key", ManagedPath())
	}
	return cmp.Or(flag, s.key.VerificationKey), nil
}

// Flags are what the command line asks of checks, by id.
type Flags struct{ Disable, Only, ReportOnly []string }

// AskedFor returns the ids of the checks that are turned on, locked or picked by name.
func (s *Settings) AskedFor(flags Flags) []string {
	ids := slices.Clone(flags.Only)
	for _, t := range s.tunings {
		if t.Locked || t.Enabled != nil && *t.Enabled {
			ids = append(ids, t.id)
		}
	}
	return ids
}

// Applied is what [Settings.Apply] leaves for the report.
type Applied struct {
	// ReportOnly holds the ids of the checks whose findings fail no gate.
	ReportOnly map[string]bool
	Warnings   []string
}

// Apply tunes the loaded checks.
func (s *Settings) Apply(checks *engine.Engine, flags Flags) (Applied, error) {
	applied := Applied{ReportOnly: map[string]bool{}}
	ids := map[string]string{}
	for _, check := range checks.Checks() {
		ids[strings.ToUpper(check.ID)] = check.ID
	}
	loaded := func(id, where string) string {
		if ids[strings.ToUpper(id)] == "" && !checks.LeftOut(id) &&
			!policies.IsAuthorCheck(id) && !policies.IsArtifactCheck(id) && !policies.IsUsageCheck(id) {
			applied.Warnings = append(applied.Warnings, fmt.Sprintf("%s: there is no check %q", where, id))
		}
		return ids[strings.ToUpper(id)]
	}
	disabled := map[string]bool{}
	for _, t := range s.tunings {
		id := loaded(t.id, t.file)
		if id == "" && t.Locked && checks.Err() == nil && !checks.LeftOut(t.id) {
			fault := fmt.Errorf("it locks %s, which is not loaded; add or restore its pack", t.id)
			return applied, &textfile.Error{Path: t.file, Err: fault}
		}
		if id == "" {
			continue
		}
		if err := checks.Tune(id, engine.Tuning{Severity: t.Severity, Params: t.Params}); err != nil {
			return applied, &textfile.Error{Path: t.file, Err: err}
		}
		if t.Enabled != nil {
			disabled[id] = !*t.Enabled
		}
		if t.ReportOnly != nil {
			applied.ReportOnly[id] = *t.ReportOnly
		}
	}
	for _, waiver := range s.Waivers {
		loaded(waiver.Check, waiver.Place())
	}
	set := func(flag string, named []string, into map[string]bool) {
		for _, id := range named {
			if id = loaded(id, flag); s.IsLocked(id) {
				s.overrule(id, flag)
			} else if id != "" {
				into[id] = true
			}
		}
	}
	set("--disable-check", flags.Disable, disabled)
	set("--report-only", flags.ReportOnly, applied.ReportOnly)
	if err := s.keepOnly(checks, flags, ids, disabled); err != nil {
		return applied, err
	}
	for id, off := range disabled {
		if err := checks.Tune(id, engine.Tuning{Disabled: off}); err != nil {
			return applied, err
		}
	}
	applied.Warnings = append(applied.Warnings, s.Overruled...)
	return applied, nil
}

// keepOnly applies --only-check. A mistyped id is an error, because the run would check nothing and pass.
func (s *Settings) keepOnly(checks *engine.Engine, flags Flags, ids map[string]string, disabled map[string]bool) error {
	names := func(list []string, id string) bool {
		return slices.ContainsFunc(list, func(named string) bool { return strings.EqualFold(named, id) })
	}
	for _, id := range flags.Only {
		if ids[strings.ToUpper(id)] == "" && !checks.LeftOut(id) {
			return fmt.Errorf("--only-check: there is no check %q; see mcp-checkup policy list", id)
		}
	}
	for _, id := range ids {
		if len(flags.Only) > 0 && !s.IsLocked(id) {
			disabled[id] = !names(flags.Only, id) || names(flags.Disable, id)
		}
	}
	return nil
}
