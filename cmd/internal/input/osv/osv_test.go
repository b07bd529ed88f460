package osv_test

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/osv"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func record(id, ecosystem, name, affected, rest string) string {
	return fmt.Sprintf(`{"id": %q, "affected": [{"package": {"ecosystem": %q, "name": %q}, %s}]%s}`, id, ecosystem, name, affected, rest)
}

// events takes pairs of a kind and a version.
func events(kind, text string) string {
	var list []string
	for words := strings.Fields(text); len(words) > 0; words = words[2:] {
		list = append(list, fmt.Sprintf("{%q: %q}", words[0], words[1]))
	}
	return fmt.Sprintf(`"ranges": [{"type": %q, "events": [%s]}]`, kind, strings.Join(list, ","))
}

func zipOf(t *testing.T, records ...string) string {
	t.Helper()
	var content strings.Builder
	archive := zip.NewWriter(&content)
	for i, text := range records {
		file, _ := archive.Create(fmt.Sprint(i, ".json"))
		_, _ = io.WriteString(file, text)
	}
	_ = archive.Close()
	path := filepath.Join(t.TempDir(), "all.zip")
	if err := os.WriteFile(path, []byte(content.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func registries(string, string) []string { return []string{"npm.acme.test"} }

func lookUp(t *testing.T, database osv.Database, release sdk.Release) (found []sdk.Advisory, whyNot string) {
	t.Helper()
	_ = database.Fill(t.Context(), []osv.Release{{Release: &release, Registries: registries}})
	for _, unknown := range release.Unknown {
		if unknown.Part == osv.Part {
			whyNot = unknown.Why
		}
	}
	return release.Advisories, whyNot
}

func TestRangesFollowTheSchema(t *testing.T) {
	for _, c := range []struct{ ecosystem, affected, in, out, fixed string }{
		{"npm", events("SEMVER", "introduced 0 fixed 1.10.0"), "1.9.0 0.0.0-a 1.10.0-rc.1", "1.10.0 2.0.0", "1.10.0"},
		{"npm", events("SEMVER", "fixed 3.1.0 introduced 3.0.0 introduced 1.0.0 fixed 1.2.0"), "1.0.0 3.0.5", "0.9.0 2.0.0 3.1.0", "1.2.0"},
		{"npm", events("SEMVER", "introduced 2.0.0 fixed 3.0.0 introduced 1.0.0 fixed 2.0.0"), "1.5.0 2.0.0", "3.0.0", "3.0.0"},
		{"npm", events("ECOSYSTEM", "last_affected 1.2.0 introduced 1.2.0"), "1.2.0", "1.1.0 1.2.1", ""},
		{"npm", events("SEMVER", "introduced 1.0.0 limit 2.0.0"), "1.5.0", "2.0.0", ""},
		{"npm", events("SEMVER", "introduced 0"), "1.0.0 not.a.version", "", ""},
		{"PyPI", events("ECOSYSTEM", "introduced 1.0a1 fixed 1.0.post1"), "1.0 1.0rc1 1.0b2.dev1 1.0+local",
			"1.0.dev1 1.0.post1 1!0.1", "1.0.post1"},
		{"PyPI", events("ECOSYSTEM", "introduced 0 fixed 2025.7.1"), "0.6.2 2025.1.14 1.2.3.4", "2025.12.18", "2025.7.1"},
		{"PyPI", `"versions": ["1.0"], ` + events("GIT", "introduced 0 fixed abc"), "1.0.0 1.0", "1.1", ""},
	} {
		database := osv.Database{Dumps: []string{zipOf(t, record("X-1", c.ecosystem, "some-name", c.affected, ""))}}
		name := map[string]string{"npm": "some-name", "PyPI": "Some_.Name"}[c.ecosystem]
		release := sdk.Release{Ecosystem: strings.ToLower(c.ecosystem), Name: name}
		for i, version := range strings.Fields(c.in + " " + c.out) {
			release.Version = version
			found, whyNot := lookUp(t, database, release)
			if isIn := i < len(strings.Fields(c.in)); (len(found) == 1) != isIn || whyNot != "" || i == 0 && found[0].Fixed != c.fixed {
				t.Errorf("%s in %s: %+v %s", version, c.affected, found, whyNot)
			}
		}
	}
}

func TestRecordsBecomeAdvisories(t *testing.T) {
	all, vector := events("SEMVER", "introduced 0"), func(kind, text string) string {
		return fmt.Sprintf(`, "severity": [{"type": %q, "score": %q}]`, kind, text)
	}
	critical := vector("CVSS_V3", "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H")
	found, _ := lookUp(t, osv.Database{Dumps: []string{filepath.Dir(zipOf(t,
		record("A-1", "npm", "a", all, `, "aliases": ["CVE-1"]`+critical),
		record("GHSA-1", "npm", "a", all,
			`, "aliases": ["CVE-2"], "summary": "Reads\nfiles", "database_specific": {"severity": "MODERATE"}`),
		record("B-1", "npm", "a", all, `, "aliases": ["CVE-1", "CVE-2"]`),
		record("GHSA-2", "npm", "a", all, `, "database_specific": {"cwe_ids": ["CWE-506"], "severity": 7}`+critical),
		record("GHSA-3", "npm", "a", all, `, "withdrawn": "2025-01-01T00:00:00Z"`),
		record("MAL-1", "npm", "a", all, `, "details": "Steals keys"`),
		record("V-2", "npm", "a", all, vector("CVSS_V2", "AV:N/AC:L/Au:N/C:C/I:C/A:C")),
		record("V-4", "npm", "a", all, vector("CVSS_V4", "CVSS:4.0/AV:N/AC:L/AT:N/PR:H/UI:N/VC:L/VI:L/VA:N/SC:N/SI:N/SA:N")),
	))}}, sdk.Release{Ecosystem: "npm", Name: "a", Version: "1.0.0"})
	var got []string
	for _, a := range found {
		got = append(got, fmt.Sprint(a.ID, a.Aliases, a.Malware, "|", a.Severity, "|", a.Summary))
	}
	want := []string{
		"GHSA-1[A-1 B-1 CVE-1 CVE-2] false|medium|Reads files", "GHSA-2[] true|critical|", "MAL-1[] true||Steals keys",
		"V-2[] false|high|", "V-4[] false|medium|",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestARecordMayBeSavedLikeAnyOtherJSONFile(t *testing.T) {
	plain, asUTF16 := record("ACME-1", "npm", "a", `"versions": ["1.0.0"]`, ""), "\xff\xfe"
	for _, letter := range plain {
		asUTF16 += string(letter) + "\x00"
	}
	for _, text := range []string{"\ufeff" + plain, asUTF16, "// Our own.\n" + strings.TrimSuffix(plain, "}") + ",}"} {
		release := sdk.Release{Ecosystem: sdk.EcosystemNPM, Name: "a", Version: "1.0.0"}
		if found, whyNot := lookUp(t, osv.Database{Dumps: []string{zipOf(t, text)}}, release); len(found) != 1 || whyNot != "" {
			t.Errorf("%q: got %v, %q", text, found, whyNot)
		}
	}
}

func TestWhatWasNotLookedUpIsUnknown(t *testing.T) {
	ofTwo := `{"id": "B-1", "affected": [{"package": {"ecosystem": "PyPI", "name": "b"}}, {"package": {"ecosystem": "npm", "name": "b"}}]}`
	dump := zipOf(t, ofTwo, record("A-1", "npm", "a", events("SEMVER", "introduced 1.0.0 fixed 2.0.0"), ""),
		record("MAL-1", "npm", "gone", events("SEMVER", "introduced 1.0.16"), ""),
		record("MAL-2", "npm", "once", `"versions": ["5.6.1"]`, ""))
	for _, c := range []struct {
		dump       string
		release    sdk.Release
		why        string
		advisories int
	}{
		{dump, sdk.Release{Ecosystem: "pypi", Name: "c", Version: "1"}, "no records of PyPI", 0},
		{dump, sdk.Release{Ecosystem: "npm", Name: "a", Version: "not.a.version"}, "cannot be compared", 0},
		{dump, sdk.Release{Ecosystem: "npm", Name: "gone"}, "version of gone is not known", 1},
		{dump, sdk.Release{Ecosystem: "npm", Name: "once"}, "MAL-2 calls some versions malware", 0},
		{dump, sdk.Release{Ecosystem: "git", Name: "a.test/r", Version: strings.Repeat("a", 40)}, "which commits", 0},
		{dump, sdk.Release{Ecosystem: "oci", Name: "image"}, "not a package of npm or PyPI", 0},
		{dump, sdk.Release{Ecosystem: "npm", Name: "a", Version: "1.0.0", Unknown: []sdk.Unknown{{Part: "dependencies"}}},
			"dependencies", 1},
		{zipOf(t, "{"), sdk.Release{Ecosystem: "npm", Name: "a", Version: "1.0.0"}, "0.json: it is not a record", 0},
		{"osv_test.go", sdk.Release{Ecosystem: "npm", Name: "a", Version: "1.0.0"}, "not a valid zip", 0},
	} {
		found, why := lookUp(t, osv.Database{Dumps: []string{c.dump}}, c.release)
		if len(found) != c.advisories || !strings.Contains(why, c.why) {
			t.Errorf("%+v: %+v, %q", c.release, found, why)
		}
	}
}

// serve plays the API. It gives one id on a page, is busy at first, and counts the queries.
func serve(t *testing.T, ids map[string][]string, records map[string]string) (address string, queries *atomic.Int64) {
	t.Helper()
	var requests atomic.Int64
	queries, routes := &atomic.Int64{}, http.NewServeMux()
	routes.HandleFunc("POST /v1/querybatch", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		asked := gjson.GetBytes(body, "queries").Array()
		if requests.Add(1) == 1 || len(asked) > 1000 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		queries.Add(int64(len(asked)))
		var results []string
		for _, q := range asked {
			listed := ids[q.Get("commit").Str+q.Get("package.ecosystem").Str+q.Get("package.name").Str+q.Get("version").Str]
			switch page, _ := strconv.Atoi(q.Get("page_token").Str); {
			case listed == nil:
				results = append(results, "{}")
			case page+1 < len(listed):
				results = append(results, fmt.Sprintf(`{"vulns": [{"id": %q}], "next_page_token": "%d"}`, listed[page], page+1))
			default:
				results = append(results, fmt.Sprintf(`{"vulns": [{"id": %q}]}`, listed[page]))
			}
		}
		_, _ = fmt.Fprintf(w, `{"results": [%s]}`, strings.Join(results, ","))
	})
	routes.HandleFunc("GET /v1/vulns/{id}", func(w http.ResponseWriter, r *http.Request) {
		if records[r.PathValue("id")] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, records[r.PathValue("id")])
	})
	routes.HandleFunc("/empty/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL, queries
}

func TestTheAPIIsAskedInBatchesAndPages(t *testing.T) {
	commit := strings.Repeat("a", 40)
	address, queries := serve(t, map[string][]string{commit: {"C-1"}, "PyPId11001.0": {"P-1", "P-2", "P-3"}}, map[string]string{
		"C-1": `{"id": "C-1"}`, "P-1": `{"id": "P-1", "withdrawn": "2025-01-01T00:00:00Z"}`, "P-2": `{"id": "P-2"}`,
		"P-3": record("P-3", "PyPI", "d1100", events("ECOSYSTEM", "introduced 0 fixed 1.1"), ""),
	})
	release := sdk.Release{Ecosystem: "git", Name: "a.test/r", Version: commit}
	for i := range 1200 {
		release.Dependencies = append(release.Dependencies, sdk.Dependency{Ecosystem: "pypi", Name: fmt.Sprint("d", i), Version: "1.0"})
	}
	database, twin := osv.Database{URL: address}, release
	for range 2 {
		both := []osv.Release{{Release: &release, Registries: registries}, {Release: &twin, Registries: registries}}
		if err := database.Fill(t.Context(), both); err != nil {
			t.Fatal(err)
		}
	}
	got := twin.Advisories
	if len(got) != 3 || got[0].ID != "C-1" || got[2].Fixed != "1.1" || len(twin.Unknown) > 0 || queries.Load() != 1203 {
		t.Errorf("%d queries gave %+v, %+v", queries.Load(), got, twin.Unknown)
	}
}

func TestAFailedOrWithheldQueryIsUnknown(t *testing.T) {
	address, queries := serve(t, map[string][]string{"npma1.0.0": {"MAL-1"}}, nil)
	release := sdk.Release{
		Ecosystem: "npm", Name: "a", Version: "1.0.0",
		Dependencies: []sdk.Dependency{{Ecosystem: "npm", Name: "@acme/inner", Version: "1.0.0"}},
	}
	_, why := lookUp(t, osv.Database{URL: address, MaySend: osv.IsPublic}, release)
	if !strings.Contains(why, "npm.acme.test may be private") || queries.Load() > 0 {
		t.Errorf("%d queries, %q", queries.Load(), why)
	}
	found, why := lookUp(t, osv.Database{URL: address}, release)
	if len(found) != 1 || !found[0].Malware || !strings.Contains(why, "HTTP 404") {
		t.Errorf("without details: %+v, %q", found, why)
	}
	if _, why := lookUp(t, osv.Database{URL: address + "/empty"}, release); !strings.Contains(why, "0 answers to 2 queries") {
		t.Errorf("an empty reply: %q", why)
	}
}
