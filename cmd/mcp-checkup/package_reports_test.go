package main_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// expectIn returns a function that runs a command line in a folder, and looks for an exit code and texts, however they are wrapped.
func expectIn(t *testing.T, dir string, env []string) func(line string, code int, wanted ...string) {
	return func(line string, code int, wanted ...string) {
		t.Helper()
		cmd := command(t, strings.Fields(line)...)
		cmd.Dir, cmd.Env = dir, slices.Concat(cmd.Env, env)
		text, err := cmd.CombinedOutput()
		output := strings.Join(strings.Fields(string(text)), " ")
		if exitCodeOf(err) != code || slices.ContainsFunc(wanted, func(want string) bool { return !strings.Contains(output, want) }) {
			t.Errorf("%s: exit code %d, want %d and %q in:\n%s", line, exitCodeOf(err), code, wanted, text)
		}
	}
}

func TestWhatIsUnknownOfAPackagePassesNoGate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	expect, unknown := expectIn(t, dir, nil), func(part string) sdk.Release {
		return sdk.Release{Unknown: []sdk.Unknown{{Part: part, Why: "no answer"}}}
	}
	outOfTime := sdk.Act{Kind: sdk.ActHitLimit, During: sdk.DuringInstall, Subject: "time"}
	for name, text := range map[string]string{
		"cut-short.json":  vetted(sdk.Release{}, sdk.Conduct{Acts: []sdk.Act{outOfTime}}),
		"advisories.json": vetted(unknown("advisories"), sdk.Conduct{}),
		"provenance.json": vetted(unknown("provenance"), sdk.Conduct{}),
		"unwatched.json":  vetted(sdk.Release{}, sdk.Conduct{Unwatched: []string{sdk.ActOpenedDecoy}}),
		"program.json":    configOf(`"s": {"command": "notes"}`),
		"package.json":    configOf(`"s": {"command": "npx", "args": ["acme-notes@1.0.0"]}`),
		"old.rego": "# METADATA\n# title: Old\n# custom: {id: ACME01, severity: high, needs: [releases]}\npackage mcp.checks.old\n\n" +
			`findings contains {"server": s.name, "summary": "old"} if { some s in input.servers; s.releases[_].age_days > 999 }` + "\n",
	} {
		writeText(t, filepath.Join(dir, name), text)
	}
	const high = " --fail-on-severity high"
	expect("scan --inventory advisories.json"+high, 4, "advisories of notes (no answer)")
	expect("scan --inventory advisories.json --allow-unmeasured notes"+high, 0)
	expect("scan --inventory unwatched.json"+high, 4, "cannot see: opened decoy")
	expect("scan --inventory cut-short.json"+high, 4, "a limit ended its install scripts")
	expect("scan --inventory provenance.json"+high, 0)
	expect("scan --inventory provenance.json --fail-on-severity low", 4)
	expect("scan --no-connect --policy old.rego --config program.json"+high, 0)
	expect("scan --no-connect --policy old.rego --config package.json"+high, 4, "ACME01 could not run: no releases")
}

func TestTheBillHasAPackagesHashDependenciesAndAdvisories(t *testing.T) {
	t.Parallel()
	dir, digest := t.TempDir(), strings.Repeat("ab", 64)
	writeText(t, filepath.Join(dir, "i.json"), vetted(sdk.Release{
		Digest: "sha512:" + digest, Dependencies: []sdk.Dependency{
			{Ecosystem: "npm", Name: "pad", Version: "2.0.0", PURL: "pkg:npm/pad@2.0.0"},
		},
		Advisories: []sdk.Advisory{{ID: "GHSA-1", Package: "pad", Version: "2.0.0", Severity: "high"}},
	}, sdk.Conduct{}))
	text, err := command(t, "scan", "--inventory", filepath.Join(dir, "i.json"), "--format", "cyclonedx").Output()
	if err != nil {
		t.Fatal(err)
	}
	checkCycloneDX(t, string(text))
	bill := gjson.ParseBytes(text)
	own, pad := bill.Get(`components.#(version=="1.0.0")`), bill.Get(`components.#(name=="pad").bom-ref`).String()
	needs := bill.Get(`dependencies.#(ref=="` + own.Get("bom-ref").String() + `").dependsOn.0`).String()
	affected := bill.Get(`vulnerabilities.#(id=="GHSA-1").affects.0.ref`).String()
	if own.Get(`hashes.#(alg=="SHA-512").content`).String() != digest || pad == "" || needs != pad || affected != pad {
		t.Errorf("got %s", bill.Raw)
	}
}
