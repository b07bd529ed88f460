//go:build unix

package main_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// TestEveryCommandOfTheDocsRuns runs each sh block, page by page, and the examples of each --help.
//
// A command must exit 0, or with the code that a comment on its line names, as in "# exits 2". A text block right after it must be in its
// output. A page that shows files, each after "Save this as `NAME`:", starts in an empty project. Any other has those of testdata/docs.
func TestEveryCommandOfTheDocsRuns(t *testing.T) {
	t.Parallel()
	needProgram(t, "git")
	skipUnderRace(t)
	world, pages := newDocsWorld(t), map[string][]codeBlock{}
	for name, text := range readDocs(t) {
		if blocks := blocksOf(text); slices.ContainsFunc(blocks, codeBlock.isShell) && !strings.HasPrefix(name, "plugins/") {
			pages[name] = blocks
		}
	}
	addExamples(t, pages, nil)
	if pages["README.md"] == nil || pages["CONTRIBUTING.md"] == nil || pages["help/policy/build"] == nil {
		t.Fatal("the commands of some pages were not found")
	}
	for name, blocks := range pages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shell := world.newShell(t)
			if slices.ContainsFunc(blocks, func(block codeBlock) bool { return block.file != "" }) {
				shell.emptyProject()
			}
			for _, block := range blocks {
				if block.file != "" {
					shell.write(block.file, block.text)
				} else if block.isShell() {
					if strings.Contains(block.text, "||") && block.output == "" {
						t.Errorf("this hides its exit code, so name that in a comment or show the output:\n%s", block.text)
					}
					if output := shell.run(block.text); !strings.Contains(output, block.output) {
						t.Errorf("the page shows:\n%s\nbut the output is:\n%s", block.output, output)
					}
				}
			}
		})
	}
}

type codeBlock struct{ language, text, file, output string }

func (b codeBlock) isShell() bool {
	return slices.Contains([]string{"sh", "bash", "shell"}, b.language)
}

var savedAs = regexp.MustCompile("[Ss]ave\\s+this\\s+as\\s+`([^`]+)`:\\s*$")

func blocksOf(page string) (blocks []codeBlock) {
	before := fencedBlock.Split(page, -1)
	for i, found := range fencedBlock.FindAllStringSubmatch(page, -1) {
		indent := found[1]
		block := codeBlock{language: found[2], text: strings.ReplaceAll("\n"+found[3], "\n"+indent, "\n")[1:]}
		if name := savedAs.FindStringSubmatch(before[i]); name != nil {
			block.file = name[1]
		}
		if i > 0 && block.language == "text" && strings.TrimSpace(before[i]) == "" {
			blocks[i-1].output = block.text
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// TestTheCommandsInSentencesExist is for those that are only mentioned, and may lack their arguments.
func TestTheCommandsInSentencesExist(t *testing.T) {
	t.Parallel()
	mentioned := map[string]string{}
	for name, text := range readDocs(t) {
		if name == "CHANGELOG.md" || name == "docs/reference/commands.md" {
			continue
		}
		for _, span := range codeSpan.FindAllString(fencedBlock.ReplaceAllString(text, ""), -1) {
			if line, isOurs := strings.CutPrefix(strings.Trim(span, "`"), "mcp-checkup "); isOurs {
				mentioned[line] = name
			}
		}
	}
	for line, name := range mentioned {
		words, _, _ := strings.Cut(line, " -- ")
		args, err := launch.Split(words)
		if output, failure := command(t, append(args, "--help")...).CombinedOutput(); err != nil || failure != nil {
			t.Errorf("%s: mcp-checkup %s: %v %.200s", name, line, err, output)
		}
	}
}

var (
	helpExamples = regexp.MustCompile(`\nExamples:\n((?:  .*\n)+)`)
	helpLists    = regexp.MustCompile(`\n(?:Commands|For .*):\n((?:  .*\n)+)`)
)

// addExamples adds those of a command and of all below it.
func addExamples(t *testing.T, pages map[string][]codeBlock, path []string) {
	help := mustRun(t, t.TempDir(), append(slices.Clone(path), "--help")...)
	if examples := helpExamples.FindStringSubmatch(help); examples != nil {
		pages["help/"+cmp.Or(strings.Join(path, "/"), "mcp-checkup")] = []codeBlock{{language: "sh", text: examples[1]}}
	}
	for _, list := range helpLists.FindAllStringSubmatch(help, -1) {
		for line := range strings.Lines(list[1]) {
			addExamples(t, pages, append(slices.Clone(path), strings.Fields(line)[0]))
		}
	}
}

// runElsewhere lists the commands that need the checkout. Each names the file that runs it, and the words there that do.
var runElsewhere = []struct{ command, file, words string }{
	{`^go test \./\.\.\.$`, ".ci/run", "go test -timeout 18m ./..."},
	{`^go run \./cmd/mcp-checkup scan --config testdata/demo/mcp.json --policy testdata/demo/policy$`, ".ci/run", ""},
	{`^go generate \./docs$`, ".ci/run", ""},
	{`^\.ci/run$`, ".github/workflows/test.yml", "run: .ci/run"},
	{`^go install \./cmd/mcp-checkup$`, "cmd/mcp-checkup/release_linux_test.go", `"go", "install", "-buildvcs=true", "./cmd/mcp-checkup"`},
}

// isRunElsewhere fails the test if the file that is said to run the command does not.
func isRunElsewhere(t *testing.T, args []string) bool {
	line := strings.Join(args, " ")
	for _, claim := range runElsewhere {
		if regexp.MustCompile(claim.command).MatchString(line) {
			if words := cmp.Or(claim.words, line); !strings.Contains(readText(t, filepath.Join(repository, claim.file)), words) {
				t.Errorf("%s should run %s, but does not have: %s", claim.file, line, words)
			}
			return true
		}
	}
	if strings.HasPrefix(line, "go test ") {
		checkTestsExist(t, args[2:])
		return true
	}
	return false
}

// checkTestsExist is for a go test that picks some of the tests or benchmarks that go test ./... builds.
func checkTestsExist(t *testing.T, args []string) {
	var source string
	for _, arg := range args {
		if folder, isPackage := strings.CutPrefix(arg, "./"); isPackage {
			files, _ := filepath.Glob(filepath.Join(repository, strings.TrimSuffix(folder, "..."), "*_test.go"))
			if _, err := os.Stat(filepath.Join(repository, strings.TrimSuffix(folder, "..."))); err != nil {
				t.Errorf("go test %q: %v", args, err)
			}
			for _, file := range files {
				source += readText(t, file)
			}
		}
	}
	for i, arg := range args[:len(args)-1] {
		kind := map[string]string{"-run": "Test", "-bench": "Benchmark", "-fuzz": "Fuzz"}[arg]
		if kind == "" || args[i+1] == "^$" {
			continue
		}
		names := regexp.MustCompile(`(?m)^func (`+kind+`\w+)`).FindAllStringSubmatch(source, -1)
		top, _, _ := strings.Cut(args[i+1], "/")
		for pattern := range strings.SplitSeq(top, "|") {
			if !slices.ContainsFunc(names, func(name []string) bool { return regexp.MustCompile(pattern).MatchString(name[1]) }) {
				t.Errorf("go test %q: no function of those packages fits %s", args, pattern)
			}
		}
	}
}
