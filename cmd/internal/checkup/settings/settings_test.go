package settings_test

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// layers has the text of each file. Each is named after its field.
type layers struct{ user, project, org, managed string }

func (l layers) add(t *testing.T) *settings.Settings {
	t.Helper()
	s := &settings.Settings{}
	err := errors.Join(
		s.Add("user.toml", []byte(l.user), settings.Personal), s.Add("project.toml", []byte(l.project), settings.Project),
		s.Add("org.toml", []byte(l.org), settings.Organisation), s.Add("managed.toml", []byte(l.managed), settings.Managed))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const anyWaiver = "[[waiver]]\ncheck = 'H04'\nreason = 'reviewed'\nexpires = 2999-01-01\n"

var faultyFiles = map[string]string{
	"\n[gates]\nfail_ovr = 1":            `user.toml:3:1: unknown key "fail_ovr"`,
	"gates.fail_over = '20'":             "a whole number",
	"gates.fail_over = -1":               "below 0",
	"gates.fail_on_severity = 'severe'":  "low, medium or high",
	"gates.fail_on_severity = ''":        "low, medium or high",
	"gates.allow_unmeasured = 'a'":       "a list of texts",
	"checks.H02.severity = 'worst'":      "low, medium or high",
	"checks.H02.locked = true":           "can lock",
	"policies = ['']":                    "empty path",
	"hook.injection_action = 'deny'":     "warn, block or off",
	"packages.osv_url = 'http://a.test'": "https",
	"policies =\u00a0[]":                 "no-break",
	"[gates":                             "invalid TOML",

	"[[waiver]]\nreason = 'r'\nexpires = 2999-01-01":  "names no check",
	"[[waiver]]\ncheck = 'H04'\nexpires = 2999-01-01": "no reason",
	"[[waiver]]\ncheck = 'H04'\nreason = 'r'":         "needs an expiry",

	strings.Replace(anyWaiver, "2999-01-01", "'01/02/2999'", 1): "needs an expiry",

	anyWaiver + "server = ''":            "widen",
	anyWaiver + "label = []":             "widen",
	anyWaiver + "label = 'support'":      "KEY=value",
	anyWaiver + "label = ['a=1', 'a=2']": "two values",
	anyWaiver + "hash = 'abc'":           "64 hex digits",
	anyWaiver + "client = 'cursr'":       "unknown client",
	anyWaiver + "package = '@scope/*'":   "NAME@VERSION",
	anyWaiver + "servr = 'a'":            `unknown key "servr"`,
}

func TestAFaultyFileIsRefusedWithItsCause(t *testing.T) {
	for text, want := range faultyFiles {
		if err := new(settings.Settings).Add("user.toml", []byte(text), settings.Personal); !hometest.Says(err, want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzAFileIsReadWholeOrRefusedByName(f *testing.F) {
	for text := range faultyFiles {
		f.Add(text)
	}
	f.Add(anyWaiver + "package = 'pkg:npm/%40a/b@1?tag=x'\nlabel = 'a=b'\n" +
		"[checks.W04]\nparams = {max_tools = 2}\n[hook]\nguard_paths = true")
	f.Fuzz(func(t *testing.T, text string) {
		var s settings.Settings
		if err := s.Add("project.toml", []byte(text), settings.Project); err != nil {
			if !strings.HasPrefix(err.Error(), "project.toml:") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		if s.HasLocks() || len(s.Gates(settings.Gates{})) != 1 {
			t.Fatal("a project locks a check, or holds a gate")
		}
		for _, waiver := range s.Waivers {
			if _, err := time.Parse(time.DateOnly, waiver.Expires); err != nil || waiver.Check == "" || waiver.Reason == "" {
				t.Fatalf("an incomplete waiver is taken: %+v", waiver)
			}
		}
	})
}

func TestHowGatesAreLaidOverEachOther(t *testing.T) {
	const lock, allowA = "checks.H02.locked = true", "gates.allow_unmeasured = ['a']\n"
	for _, c := range []struct {
		layers
		flags settings.Gates
		want  []settings.Gates
	}{
		{
			layers{user: "gates = {fail_over = 1, fail_over_total = 2}", project: "gates.fail_over = 3"}, settings.Gates{},
			[]settings.Gates{{FailOver: new(3), FailOverTotal: new(2)}},
		},
		{
			layers{user: allowA + "gates.fail_on_new = true"}, settings.Gates{OnNew: new(false), AllowUnmeasured: []string{"b"}},
			[]settings.Gates{{OnNew: new(false), AllowUnmeasured: []string{"a", "b"}}},
		},
		{layers{project: allowA, managed: lock}, settings.Gates{}, []settings.Gates{{}}},
		{layers{project: "gates.fail_on_new = true"}, settings.Gates{Severity: sdk.High}, []settings.Gates{{Severity: sdk.High}}},
		{
			layers{user: allowA, org: "gates.fail_over = 1", managed: "gates.allow_unmeasured = ['m']"}, settings.Gates{FailOver: new(9)},
			[]settings.Gates{
				{FailOver: new(9), AllowUnmeasured: []string{"a", "m"}},
				{FailOver: new(1), AllowUnmeasured: []string{"m"}, HeldBy: "org.toml"},
			},
		},
	} {
		if got, want := jsonio.Encode(c.add(t).Gates(c.flags)), jsonio.Encode(c.want); !bytes.Equal(got, want) {
			t.Errorf("%+v:\n got %s\nwant %s", c.layers, got, want)
		}
	}
}

func TestWhoseVerificationKeyHolds(t *testing.T) {
	key := func(name string) string { return fmt.Sprintf("verification_key = %q", name) }
	for _, c := range []struct {
		layers
		flag, want, fault string
	}{
		{layers: layers{project: key("p")}, want: "p"},
		{layers: layers{user: key("u"), project: key("p")}, want: "u"},
		{layers: layers{user: key("u"), org: key("o")}, want: "o"},
		{layers: layers{org: key("o")}, flag: "f", want: "f"},
		{layers: layers{org: key("o"), managed: key("m")}, want: "m"},
		{layers: layers{managed: key("m")}, flag: "f", fault: "leave out --verification-key"},
	} {
		if got, err := c.add(t).VerificationKey(c.flag); got != c.want || !hometest.Says(err, c.fault) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestPoliciesAddUpAndAProjectsComeLast(t *testing.T) {
	s := layers{"policies = ['u']", "policies = ['p']", "policies = ['o']", ""}.add(t)
	if err := s.Add(filepath.Join("etc", "managed.toml"), []byte("policies = ['./m']"), settings.Managed); err != nil {
		t.Fatal(err)
	}
	if got, want := s.Policies([]string{"f"}), []string{filepath.Join("etc", "m"), "o", "f", "u", "p"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoFileLoosensAHookThatAnotherAsksFor(t *testing.T) {
	hometest.Enter(t)
	sum, err := layers{
		user:    "hook = {injection_action = 'block', audit_db = 'mine.db', allowed_roots = ['u'], denied_patterns = ['*.u']}",
		project: "hook = {injection_action = 'off', audit_db = 'theirs.db', allow_any_path = ['*'], allow_shell_syntax = ['*']}",
		managed: "hook = {injection_action = 'warn', guard_paths = true, guard_commands = true, allowed_roots = ['m']}",
	}.add(t).Hook()
	want := settings.Hook{
		AuditDB: "mine.db", InjectionAction: "block", GuardsPaths: true, GuardsCommands: true,
		AllowedRoots: []string{"m"}, DeniedPatterns: []string{"*.u"},
	}
	if !reflect.DeepEqual(sum.Hook, want) || err != nil {
		t.Errorf("got %+v, %v", sum, err)
	}
	if sum, _ := (layers{project: "hook.injection_action = 'off'"}).add(t).Hook(); sum.InjectionAction != "warn" {
		t.Errorf("a project sets injection_action to %q", sum.InjectionAction)
	}
}

func TestHowChecksAreTuned(t *testing.T) {
	const off, low = "checks.H02.enabled = false\n", "checks.h02.severity = 'low'\n"
	for _, c := range []struct {
		layers
		flags       settings.Flags
		want, fault string
	}{
		{layers: layers{user: off + low, project: "checks.H02.enabled = true"}, want: "low, disabled false"},
		{layers: layers{user: off, project: low, org: "checks.H02.locked = true"}, want: "high, disabled false"},
		{layers: layers{org: "checks.H02.locked = true", managed: off}, want: "high, disabled true"},
		{layers: layers{org: "checks.ACME01.locked = true"}, fault: "not loaded"},
		{flags: settings.Flags{Only: []string{"H2"}}, fault: "there is no check"},
	} {
		checks, err := engine.Load(t.Context(), engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		_, err = c.add(t).Apply(checks, c.flags)
		all := checks.Checks()
		check := all[slices.IndexFunc(all, func(check engine.Check) bool { return check.ID == "H02" })]
		got := fmt.Sprintf("%s, disabled %t", check.Severity, check.Disabled)
		if checks.Close(); !hometest.Says(err, c.fault) || err == nil && got != c.want {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
