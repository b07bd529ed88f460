package version

import "testing"

func TestVersionOfASourceBuild(t *testing.T) {
	for module, want := range map[string]string{
		"":                                   "+dev",
		"(devel)":                            "+dev",
		"v0.0.0-20261225190647-2a9f7fd01234": "+2a9f7fd01234",
		"v0.0.0-20261225190647-2a9f7fd01234+dirty": "+2a9f7fd01234.dirty",
		"v1.0.1-0.20261225190647-2a9f7fd01234":     "+2a9f7fd01234",
		"v0.3.0":                                   "+v0.3.0",
	} {
		if got := versionOfModule(module); got != sourceVersion+want {
			t.Errorf("%q gives %s, want %s", module, got, sourceVersion+want)
		}
	}
}
