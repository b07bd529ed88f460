// Package docstring cleans docstrings as Python does, and splits them as fastmcp does.
package docstring

import "strings"

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// Clean is inspect.cleandoc.
func Clean(text string) string { return strings.Trim(Compiled(text), "\n") }

// Compiled is __doc__ from Python 3.13 on: the lines after the first lose their common margin.
func Compiled(text string) string {
	lines := strings.Split(expandTabs(text), "\n")
	margin := -1
	for _, line := range lines[1:] {
		if indent := indentOf(line); indent < len(line) && (margin < 0 || indent < margin) {
			margin = indent
		}
	}
	lines[0] = strings.TrimLeft(lines[0], " ")
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(max(margin, 0), len(lines[i])):]
	}
	return strings.Join(lines, "\n")
}

func expandTabs(text string) string {
	const tabSize = 8
	var out strings.Builder
	column := 0
	for _, c := range text {
		switch c {
		case '\t':
			out.WriteString(strings.Repeat(" ", tabSize-column%tabSize))
			column = 0
			continue
		case '\n', '\r':
			column = -1
		}
		out.WriteRune(c)
		column++
	}
	return out.String()
}

// Dedent is textwrap.dedent.
func Dedent(text string) string {
	lines := strings.Split(text, "\n")
	margin, found := "", false
	for i, line := range lines {
		content := strings.TrimLeft(line, " \t")
		if content == "" {
			lines[i] = ""
			continue
		}
		if !found {
			margin, found = line[:len(line)-len(content)], true
		}
		shared := 0
		for shared < min(len(margin), len(line)) && margin[shared] == line[shared] {
			shared++
		}
		margin = margin[:shared]
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return strings.Join(lines, "\n")
}
