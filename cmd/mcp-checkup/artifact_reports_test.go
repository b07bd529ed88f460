package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

func writeSkill(t *testing.T, project, folder, name, body string) {
	t.Helper()
	path := filepath.Join(project, ".claude", "skills", folder, "SKILL.md")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	writeText(t, path, fmt.Sprintf("---\nname: %s\ndescription: Helps.\n---\n%s\n", jsonio.Encode(name), body))
}

func scanIn(t *testing.T, project string, args ...string) string {
	t.Helper()
	cmd := command(t, append([]string{"scan"}, args...)...)
	cmd.Dir = project
	output, err := cmd.Output()
	if exitCodeOf(err) > 2 {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

// hostileSkills returns the reports on skills that have each text as a name, a folder and a change, by their endings.
func hostileSkills(t *testing.T, address string) map[string]string {
	t.Helper()
	project, texts := t.TempDir(), hostileTexts(address)
	write := func(body func(text string) string) {
		for _, text := range texts {
			writeSkill(t, project, asFileName(text), text, body(text))
		}
	}
	write(func(string) string { return "Helps." })
	scanIn(t, project, "--write-baseline=pins.json")
	write(func(text string) string { return strings.ReplaceAll(text, "\x00", "") })
	reports := map[string]string{
		"txt": scanIn(t, project, "--baseline=pins.json", "--verbose", "-or.md", "-or.html", "-or.sarif", "-or.xml"),
	}
	for _, ending := range []string{"md", "html", "sarif", "xml"} {
		content, err := os.ReadFile(filepath.Join(project, "r."+ending))
		if reports[ending] = string(content); err != nil {
			t.Fatal(err)
		}
	}
	return reports
}

func TestAnArtifactsTextStaysText(t *testing.T) {
	t.Parallel()
	reports := hostileSkills(t, "http://127.0.0.1:1/x")
	for ending, report := range reports {
		found := regexp.MustCompile("(?m)[\x00\x1b\a\u202e\u200b]|^\\s*::|##\\[").FindString(report)
		if found != "" || !strings.Contains(report, "changed since the baseline") {
			t.Errorf("%s has %q, or lacks the change", ending, found)
		}
	}
	checkMarkdown(t, reports["md"])
	checkSARIF(t, reports["sarif"])
}

func TestPagesRunNothingOfAnArtifacts(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	b.expectInert(hostileSkills(t, b.server.URL+"/stray")["html"])
}

func TestTheTerminalStaysShortWith500Skills(t *testing.T) {
	t.Parallel()
	project := t.TempDir()
	write := func(body string) {
		for i := range 500 {
			writeSkill(t, project, fmt.Sprint("skill-", i), fmt.Sprint("skill-", i), body)
		}
	}
	write("Sort the files.")
	if report := scanIn(t, project, "--write-baseline=pins.json"); strings.Count(report, "\n") > 40 ||
		!strings.Contains(report, "and 495 more") {
		t.Error(report)
	}
	if listed := regexp.MustCompile(`(?m)^  skill-\d+ +skill `).FindAllString(scanIn(t, project, "--verbose"), -1); len(listed) != 500 {
		t.Errorf("--verbose lists %d", len(listed))
	}
	write("Sort the folders.")
	if report := scanIn(t, project, "--baseline=pins.json"); strings.Count(report, "\n") > 40 || !strings.Contains(report, "500 changes") {
		t.Error(report)
	}
}
