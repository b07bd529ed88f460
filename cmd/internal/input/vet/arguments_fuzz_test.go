package vet

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func FuzzAPackageCanAskOnlyForPlainOptions(f *testing.F) {
	for _, text := range []string{
		`"args": ["notes", "--transport", "stdio"]`, "npx notes --stdio\n", "error: the following arguments are required: -r/--root, path",
		"Missing option '--key'", "Please provide a database url as an argument", "Usage: notes <dir> <file>",
	} {
		f.Add(text)
	}
	isPlain := regexp.MustCompile(`^[\pL\w -]{1,60}$`).MatchString
	f.Fuzz(func(t *testing.T, text string) {
		choice := strings.Join(stdioIn(text, "notes"), " ")
		if !slices.Contains([]string{"", "stdio", "--stdio", "--transport stdio", "--mode stdio", "-t stdio"}, choice) {
			t.Fatalf("a README adds %q", choice)
		}
		for _, demand := range demandsIn(text) {
			if !isPlain(demand) {
				t.Fatalf("a complaint adds %q", demand)
			}
		}
	})
}
