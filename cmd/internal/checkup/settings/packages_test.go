package settings

import (
	"strings"
	"testing"
)

func TestWhoDecidesWherePackagesAreLookedUp(t *testing.T) {
	const on, off, elsewhere = "osv = true\n", "osv = false\n", `osv_url = "https://other.test"`
	for _, c := range []struct {
		user, project, managed, variable string
		flag                             *bool
		want                             string
	}{
		{user: elsewhere, variable: "https://variable.test"},
		{project: on + elsewhere, want: "https://other.test"},
		{project: on + elsewhere, variable: "https://variable.test", want: "https://variable.test"},
		{user: on, project: off, want: "https://api.osv.dev"},
		{user: off, project: on},
		{project: elsewhere, flag: new(true), want: "https://api.osv.dev"},
		{user: on, flag: new(false)},
		{user: elsewhere, managed: on, variable: "https://variable.test", want: "https://api.osv.dev"},
		{managed: on, flag: new(false), want: "managed.toml sets osv = true; leave out --osv"},
		{managed: off, flag: new(true), want: "managed.toml sets osv = false; leave out --osv"},
		{user: on, variable: "http://plain.test", want: OSVVariable + " must be an https URL"},
	} {
		t.Setenv(OSVVariable, c.variable)
		var s Settings
		for authority, text := range map[Authority]string{Personal: c.user, Project: c.project, Managed: c.managed} {
			if err := s.Add("managed.toml", []byte("[packages]\n"+text), authority); err != nil {
				t.Fatal(err)
			}
		}
		sum, _, err := s.Packages(Packages{AsksOSV: c.flag})
		if err == nil && sum.URL != c.want || err != nil && (c.want == "" || !strings.HasPrefix(err.Error(), c.want)) {
			t.Errorf("%+v: %q, %v", c, sum.URL, err)
		}
	}
}
