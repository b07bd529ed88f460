package main_test

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

func readDocs(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "plugins/*.md", "plugins/*/*.md"} {
		files, _ := filepath.Glob(filepath.Join(repository, pattern))
		for _, file := range files {
			text, err := os.ReadFile(file)
			if pages[file] = string(text); err != nil {
				t.Fatal(err)
			}
		}
	}
	return pages
}

func TestTheDocsNameOnlyRealCommandsAndFlags(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are for a POSIX shell")
	}
	t.Parallel()
	block, example, seen := regexp.MustCompile("(?s)```sh.*?```"), regexp.MustCompile(`(?m)^mcp-checkup ([a-z-][^#>|&\n]*)`), map[string]bool{}
	for file, text := range readDocs(t) {
		for _, groups := range example.FindAllStringSubmatch(strings.ReplaceAll(strings.Join(block.FindAllString(text, -1), "\n"), "\\\n", ""), -1) {
			args, err := launch.Split(groups[1])
			if seen[groups[1]] {
				continue
			}
			seen[groups[1]] = true
			if end := slices.Index(args, "--"); end >= 0 {
				args = args[:end]
			}
			if output, failure := command(t, append(args, "--help")...).CombinedOutput(); err != nil || failure != nil {
				t.Errorf("%s: %s: %v %.200s", file, groups[0], err, output)
			}
		}
	}
	if len(seen) < 50 {
		t.Errorf("only %d examples were found", len(seen))
	}
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	pages, notInAnchor := readDocs(t), regexp.MustCompile(`[^\w -]`)
	for file, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(text, -1) {
			target := file
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(file), link[1])
			}
			_, err := os.Stat(target)
			if err != nil || link[2] != "" && !slices.ContainsFunc(strings.Split(pages[target], "\n"), func(line string) bool {
				_, heading, isHeading := strings.Cut(line, "# ")
				return isHeading && strings.ReplaceAll(strings.ToLower(notInAnchor.ReplaceAllString(heading, "")), " ", "-") == link[2]
			}) {
				t.Errorf("%s: %s", file, link[0])
			}
		}
	}
}
