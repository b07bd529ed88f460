package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-checkup/mcp-checkup/engine"
)

const readsRows = `# METADATA
# custom: {id: ROWS01, severity: low}
package rows

findings contains {"summary": "x"} if data.lists.hosts[_]
`

func packWithList(t *testing.T, name, text string) string {
	folder := t.TempDir()
	_ = os.Mkdir(filepath.Join(folder, "lists"), 0o700)
	for name, text := range map[string]string{"rows.rego": readsRows, "lists/" + name: text} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestATableIsReadAsASpreadsheetSavesIt(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	wide, _ := utf16.String("Host\tNote\r\na.example\tü, 1.10\r\nb.example\t\r\n")
	asYAML := `hosts: [{host: a.example, note: "ü, 1.10"}, {host: b.example, note: ""}]`
	want, _, err := engine.Build(t.Context(), engine.BuildOptions{Source: packWithList(t, "a.yaml", asYAML), Name: "rows"})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"host,note\na.example,\"ü, 1.10\"\nb.example,\n", "\ufeffHost ; Note;\r\n;;\r\na.example;ü, 1.10;\r\nb.example",
		"sep=;\rhost;note\ra.example;ü, 1.10\rb.example;\r", wide,
	} {
		archive, _, err := engine.Build(t.Context(), engine.BuildOptions{Source: packWithList(t, "hosts.csv", text), Name: "rows"})
		if err != nil || string(archive) != string(want) {
			t.Errorf("%q gives another pack: %v", text, err)
		}
	}
}

func TestDataThatWouldNotBeLoadedIsAnError(t *testing.T) {
	for _, c := range [][3]string{
		{"hosts.csv", "host\na,b\n", "line 2 has a cell"}, {"hosts.csv", "host\n\"a\n", "line 2 has a quote"},
		{"hosts.csv", "", "is empty"},
		{"hosts.csv", "host,Host\n", "repeats"}, {"hosts.csv", "host\n\xfc\n", "UTF-8"}, {"hosts.xlsx", "", "as CSV"},
		{"hosts.csv.txt", "", ".txt"}, {"hosts.txt", "", "not read as data"}, {"data.toml", "", "not read as data"},
		{"a.yaml", "hosts: []\n---\nhosts: [a]\n", "second document"}, {"a.yaml", "hosts: []\nhosts: [a]\n", "line 2 repeats"},
	} {
		_, _, err := engine.Build(t.Context(), engine.BuildOptions{Source: packWithList(t, c[0], c[1])})
		if err == nil || !strings.Contains(err.Error(), c[0]) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s with %q: %v", c[0], c[1], err)
		}
	}
}
