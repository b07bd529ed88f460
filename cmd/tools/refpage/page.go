// Package refpage helps the tests that make the generated pages of docs/reference. No part of the product imports it.
package refpage

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var rewrites = flag.Bool("rewrite-pages", false, "write the generated pages of docs/reference")

// folder is found before any test changes the working directory.
var folder = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "docs", "reference")
}()

// Page is Markdown that is being written.
type Page struct{ strings.Builder }

// New starts a page with its title, and a note on what it is generated from.
func New(title, source string) *Page {
	page := &Page{}
	fmt.Fprintf(page, "# %s\n\n*This page is generated from %s by `go generate ./docs`.*\n", title, source)
	return page
}

// Add adds a paragraph or a heading.
func (p *Page) Add(text string) { fmt.Fprintf(p, "\n%s\n", strings.TrimRight(text, "\n")) }

// Table adds a table, unless it has no rows.
func (p *Page) Table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(p, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat(" --- |", len(header)))
	for _, row := range rows {
		for _, cell := range row {
			p.WriteString(strings.TrimRight("| "+strings.NewReplacer("|", `\|`, "\n", " ").Replace(cell), " ") + " ")
		}
		p.WriteString("|\n")
	}
}

// Keep fails the test if the page of this name differs. Under go generate, it writes the page instead.
func (p *Page) Keep(t *testing.T, name string) {
	t.Helper()
	keep(t, name, func(string) string { return p.String() })
}

// KeepBefore does the same for the part of a page that comes before a heading.
func (p *Page) KeepBefore(t *testing.T, name, heading string) {
	t.Helper()
	keep(t, name, func(old string) string {
		_, rest, _ := strings.Cut(old, "\n"+heading+"\n")
		return p.String() + "\n" + heading + "\n" + rest
	})
}

// KeepAfter does the same for the part that comes after it.
func (p *Page) KeepAfter(t *testing.T, name, heading string) {
	t.Helper()
	keep(t, name, func(old string) string {
		start, _, _ := strings.Cut(old, "\n"+heading+"\n")
		return start + "\n" + heading + "\n" + p.String()
	})
}

func keep(t *testing.T, name string, renew func(old string) string) {
	t.Helper()
	path := filepath.Join(folder, name)
	text, _ := os.ReadFile(path) // a missing page is a stale one
	old := strings.ReplaceAll(string(text), "\r\n", "\n")
	switch page := renew(old); {
	case page == old || t.Failed():
	case !*rewrites:
		t.Errorf("docs/reference/%s is stale: run go generate ./docs", name)
	default:
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

// Anchor returns the anchor that GitHub gives a heading.
func Anchor(heading string) string {
	return strings.ReplaceAll(strings.ToLower(notInAnchor.ReplaceAllString(heading, "")), " ", "-")
}

// Link returns a link to a heading of the same page.
func Link(text, heading string) string { return "[" + text + "](#" + Anchor(heading) + ")" }

// Code returns the texts as code, with commas between them.
func Code(texts ...string) string {
	if len(texts) == 0 {
		return ""
	}
	return "`" + strings.Join(texts, "`, `") + "`"
}

var codeOrMarkup = regexp.MustCompile("`[^`]*`|--[a-z][a-z-]*|[*<\\\\]|\\b__?|__?\\b")

// Prose turns plain text into Markdown that shows it, with flags as code.
func Prose(text string) string {
	return codeOrMarkup.ReplaceAllStringFunc(text, func(found string) string {
		switch found[0] {
		case '`':
			return found
		case '-':
			return Code(found)
		}
		return `\` + strings.Join(strings.Split(found, ""), `\`)
	})
}
