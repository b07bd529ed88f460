package gitignore

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
)

// rule is one line of a list.
type rule struct {
	// steps has a test for each name of a path, and nil for any number of names.
	steps                []func(name string) bool
	keeps, isFoldersOnly bool
}

// everything stands for a list that could not be read.
var everything = []rule{{steps: []func(string) bool{nil}}}

func anyName(string) bool { return true }

func readRules(file string) (rules []rule) {
	text, isSure := read(file)
	if !isSure {
		return everything
	}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if bare := strings.TrimRight(line, " "); bare != line && strings.HasSuffix(bare, `\`) {
			line = bare + " "
		} else {
			line = bare
		}
		if line != "" && line[0] != '#' {
			rules = append(rules, parseRule(line))
		}
	}
	return rules
}

func parseRule(line string) (r rule) {
	line, r.keeps = strings.CutPrefix(line, "!")
	line, r.isFoldersOnly = strings.CutSuffix(line, "/")
	if !strings.Contains(line, "/") {
		r.steps = append(r.steps, nil)
	}
	parts := strings.Split(strings.TrimPrefix(line, "/"), "/")
	for i, part := range parts {
		switch {
		case part != "**":
			r.steps = append(r.steps, nameTest(part, r.keeps))
		case i == len(parts)-1: // all that is inside, and not the folder itself
			r.steps = append(r.steps, nil, anyName)
		default:
			r.steps = append(r.steps, nil)
		}
	}
	return r
}

// toGlob goes from git's spelling, in which braces are plain and ^ also negates a class.
var toGlob = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `\[`, `\[`, "{", `\{`, "}", `\}`, "[^", "[!")

// nameTest compiles the pattern for one name.
// In doubt it errs towards ignoring the file: for a pattern that it cannot read, and for letter case, which git heeds only on some disks.
func nameTest(pattern string, keeps bool) func(string) bool {
	exact, err := wildcard.Compile(toGlob.Replace(pattern))
	if err != nil || strings.Contains(pattern, "[:") {
		start := strings.ToLower(pattern[:max(0, strings.IndexAny(pattern, `*?[\`))])
		return func(name string) bool { return !keeps && strings.HasPrefix(strings.ToLower(name), start) }
	}
	lower, err := wildcard.Compile(toGlob.Replace(strings.ToLower(pattern)))
	return func(name string) bool {
		return exact.Match(name) || !keeps && err == nil && lower.Match(strings.ToLower(name))
	}
}

func lastFit(rules []rule, names []string, isFolder bool) *rule {
	for i, r := range slices.Backward(rules) {
		if (isFolder || !r.isFoldersOnly) && r.fits(names) {
			return &rules[i]
		}
	}
	return nil
}

// fits matches a path's names. It backtracks only to the last **, so that many of them cost no more than one.
func (r rule) fits(names []string) bool {
	step, lastGap, resume := 0, -1, 0
	for i := 0; i < len(names); {
		switch {
		case step < len(r.steps) && r.steps[step] == nil:
			lastGap, resume, step = step, i, step+1
		case step < len(r.steps) && r.steps[step](names[i]):
			step, i = step+1, i+1
		case lastGap < 0:
			return false
		default:
			resume++
			step, i = lastGap+1, resume
		}
	}
	return step == len(r.steps)
}
