package packages

import (
	"reflect"
	"strings"
	"testing"
)

func TestReadEntry(t *testing.T) {
	hash := strings.Repeat("ab", 32)
	entry, err := ReadEntry(written(t, "server.json", "\ufeff"+`{"server": { // as the registry answers
	"name": "test.example/a", "remotes": [{"type": "sse", "url": "https://a.test/sse"}], "packages": [
		{"registryType": "npm", "identifier": "a", "version": "1.0.0", "transport": {"type": "stdio"},
			"runtimeArguments": [{"type": "named", "name": "--registry", "value": "https://other.test"}],
			"packageArguments": [{"type": "positional", "value": "serve"}, {"type": "named", "name": "--optional"},
				{"type": "named", "name": "--root", "format": "filepath", "isRequired": true},
				{"type": "named", "name": "--quiet", "format": "boolean", "default": "true"},
				{"type": "named", "name": "--at", "value": "{host}:1", "variables": {"host": {"default": "db"}}}],
			"environmentVariables": [{"name": "KEY", "isSecret": true, "default": "x"}, {"name": "LEVEL", "default": "info"},
				{"name": "OPTIONAL"}, {"name": "URL", "isRequired": true}, {"name": "A=B", "value": "c"}]},
		{"registry_name": "pypi", "name": "b", "version": "", "environment_variables": [{"name": "KEY", "is_required": true}]},
		{"registry_type": "mcpb", "identifier": "https://a.test/c", "file_sha256": "`+hash+`"},
		{"registryType": "oci", "identifier": "ghcr.io/a/image"},
		{"registryType": "npm", "identifier": "a", "transport": {"type": "streamable-http"}},
		{"registryType": "npm", "identifier": "a", "registryBaseUrl": "https://other.test"},
		{"registryType": "npm", "identifier": "a", "version": "file:.."},
		{"registryType": "mcpb", "identifier": "/home/me/a.mcpb"},
		{"registryType": "mcpb", "identifier": "https://a.test/c", "fileSha256": "00"}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := Entry{Name: "test.example/a", Remotes: []Remote{{"sse", "https://a.test/sse"}}, Others: entry.Others, Targets: []Target{
		{Ecosystem: "npm", Name: "a", Version: "1.0.0", Args: []string{"serve", "--root", ".", "--quiet", "--at", "db:1"},
			Variables: []Variable{{Name: "KEY"}, {Name: "LEVEL", Value: "info"}, {Name: "URL"}}},
		{Ecosystem: "pypi", Name: "b", Variables: []Variable{{Name: "KEY"}}},
		{Ecosystem: "mcpb", Name: "https://a.test/c", Digest: "sha256:" + hash},
	}}
	if !reflect.DeepEqual(entry, want) {
		t.Errorf("got %#v", entry)
	}
	for i, why := range []string{`kind "oci"`, "only stdio", "registry of its own", "package of a registry", "https URL", "64 hex digits"} {
		if len(entry.Others) != 6 || !strings.Contains(entry.Others[i], why) {
			t.Fatalf("%q lacks %q", entry.Others, why)
		}
	}
	for _, content := range []string{`{"name": "a"}`, `[]`, `{"packages": [{}]}`,
		`{"name": "a", "packages": {"identifier": "a"}, "remotes": [{"url": "https://a.test"}]}`,
		`{"name": "a", "packages": [{}], "remotes": "https://a.test"}`} {
		if _, err := ReadEntry(written(t, "server.json", content)); err == nil || !strings.Contains(err.Error(), "server.json") {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestAnEntryDropsNothingThatItOffers(t *testing.T) {
	entry, err := ReadEntry(written(t, "server.json",
		`{"name": "a", "packages": [{"identifier": "a"}], "remotes": [{"uri": "https://a.test"}]}`))
	if err != nil || len(entry.Others) != 2 || !strings.Contains(entry.Others[0], `no "registryType"`) ||
		!strings.Contains(entry.Others[1], `no "url"`) {
		t.Errorf("%q, %v", entry.Others, err)
	}
}
