package osv_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/osv"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func FuzzARecordGivesAnAdvisoryOnlyOnItsPackageAndAFixThatHolds(f *testing.F) {
	f.Add(record("GHSA-1", "npm", "a", events("SEMVER", "introduced 0 fixed 1.2.0 introduced 2.0.0 last_affected 2.1.0 limit 3.0.0"),
		`, "severity": [{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]`), "1.0.0")
	f.Add(record("MAL-1", "PyPI", "A", events("ECOSYSTEM", "introduced 1.0rc1 fixed 1!2.post1")+`, "versions": ["0.1"]`, ""), "1.0")
	path := filepath.Join(f.TempDir(), "record.json")
	f.Fuzz(func(t *testing.T, text, version string) {
		database := osv.Database{Dumps: []string{hometest.Write(t, path, text)}}
		for _, ecosystem := range []string{sdk.EcosystemNPM, sdk.EcosystemPyPI} {
			found, whyNot := lookUp(t, database, sdk.Release{Ecosystem: ecosystem, Name: "a", Version: version})
			if whyNot == "" && !strings.Contains(text, "{") {
				t.Fatal("what is no record gives a clean answer")
			}
			for _, advisory := range found {
				if advisory.ID == "" || advisory.Package != "a" {
					t.Fatalf("got %+v", advisory)
				}
				release := sdk.Release{Ecosystem: ecosystem, Name: "a", Version: advisory.Fixed}
				if again, _ := lookUp(t, database, release); advisory.Fixed != "" &&
					len(again) > 0 {
					t.Fatalf("%s is named as the fix, and is affected", advisory.Fixed)
				}
			}
		}
	})
}
