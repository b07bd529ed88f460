package main_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/tools/refpage"
)

// readSources returns the text of the repository's files that fit, by their paths.
func readSources(t *testing.T, fits func(name string) bool) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "dist", "node_modules", "testdata"}, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && fits(name):
			files[name] = strings.ReplaceAll(readText(t, filepath.Join(repository, name)), "\r\n", "\n")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func readDocs(t *testing.T) map[string]string {
	t.Helper()
	return readSources(t, func(name string) bool { return path.Ext(name) == ".md" && !strings.HasPrefix(name, "cmd/") })
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^( *)```(\\w*)[^\n]*\n(.*?)^ *```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	pageHeading = regexp.MustCompile(`(?m)^#+ (.*)`)
	pageLink    = regexp.MustCompile(`(?m)(?:\]\(|^\[[^\]]+\]: )([^):#\s]*)#?([^):\s]*)(?:\)|$)`)
	// docsPath is a page as a message or a comment names it.
	docsPath = regexp.MustCompile(`(?:[^\w/.-]|/blob/\w+/)(docs/[\w/-]+\.md)#?([\w-]*)`)
)

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, anchors := readDocs(t), map[string]bool{}
	for name, text := range pages {
		pages[name] = fencedBlock.ReplaceAllString(text, "")
		for _, heading := range pageHeading.FindAllStringSubmatch(pages[name], -1) {
			anchors[name+"#"+refpage.Anchor(heading[1])] = true
		}
	}
	check := func(from, target, anchor string) {
		if _, err := os.Stat(filepath.Join(repository, target)); err != nil {
			t.Errorf("%s: there is no %s", from, target)
		} else if anchor != "" && !anchors[target+"#"+anchor] {
			t.Errorf("%s: %s has no heading #%s", from, target, anchor)
		}
	}
	links := 0
	for name, text := range pages {
		for _, link := range pageLink.FindAllStringSubmatch(codeSpan.ReplaceAllString(text, ""), -1) {
			if links++; link[1] == "" {
				check(name, name, link[2])
			} else {
				check(name, path.Join(path.Dir(name), link[1]), link[2])
			}
		}
	}
	if links < len(pages) {
		t.Errorf("only %d links were found", links)
	}
	// Tests name the pages of made-up projects, and of other programs.
	isSource := regexp.MustCompile(`\.(go|rego|tmpl|html|ya?ml|toml|sh|py|ts)$`).MatchString
	for name, text := range readSources(t, func(name string) bool { return isSource(name) && !strings.Contains(name, "_test.") }) {
		for _, named := range docsPath.FindAllStringSubmatch(text, -1) {
			check(name, named[1], named[2])
		}
	}
}
