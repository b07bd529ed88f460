package docstring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var googleHeading = lazyregexp.New(`^([\pL\pN_][\pL\pN_\s-]*):(?:\s+(\S.*))?\s*$`)

// google finds headings that follow a blank line and have an indented block right below.
func google(lines []string) (sections []section) {
	start, fenced := 0, false
	for at := 0; at+1 < len(lines); at++ {
		fenced = fenced != isFence(lines[at])
		if fenced || at > 0 && !isBlank(lines[at-1]) || isBlank(lines[at+1]) || indentOf(lines[at+1]) == 0 {
			continue
		}
		heading := googleHeading().FindStringSubmatch(lines[at])
		if heading == nil {
			continue
		}
		margin, end := indentOf(lines[at+1]), at+1
		for end < len(lines) && (isBlank(lines[end]) || indentOf(lines[end]) >= margin) {
			end++
		}
		s := section{role: roleOf(heading[1])}
		switch s.role {
		case aside:
			s.text = cmp.Or(heading[2], heading[1]) + ":\n" + reindent(lines[at+1:end], margin)
		case parameters, keywords:
			s.items = googleItems(lines[at+1:end], margin)
		}
		sections = append(appendProse(sections, lines[start:at]), s)
		start, at = end, end-1
	}
	return appendProse(sections, lines[start:])
}

func reindent(block []string, margin int) string {
	var out strings.Builder
	for _, line := range block {
		if len(line) > margin {
			out.WriteString("    " + line[margin:])
		}
		out.WriteByte('\n')
	}
	return strings.TrimRight(out.String(), " \n")
}

// entries splits a block at the lines that stand at its margin. The other lines lose up to hanging spaces.
func entries(block []string, margin, hanging int) (all [][]string) {
	for _, line := range block {
		switch indent := indentOf(line); {
		case !isBlank(line) && indent <= margin:
			all = append(all, []string{line[indent:]})
		case len(all) > 0 && isBlank(line):
			all[len(all)-1] = append(all[len(all)-1], "")
		case len(all) > 0:
			all[len(all)-1] = append(all[len(all)-1], line[min(indent, hanging):])
		}
	}
	return all
}

func googleItems(block []string, margin int) map[string]string {
	items := map[string]string{}
	for _, lines := range entries(block, margin, 2*margin) {
		if head, description, found := strings.Cut(lines[0], ":"); found {
			name, _, _ := strings.Cut(head, "(")
			name, _, _ = strings.Cut(name, " ")
			lines[0] = strings.TrimLeft(description, " ")
			items[name] = strings.TrimRight(strings.Join(lines, "\n"), "\n")
		}
	}
	return items
}

// numpy finds headings that are underlined with dashes.
func numpy(lines []string) []section {
	var headings []int
	fenced := false
	for at := 0; at+1 < len(lines); at++ {
		fenced = fenced != isFence(lines[at])
		if !fenced && !isBlank(lines[at]) && !isBlank(lines[at+1]) && strings.Trim(lines[at+1], "- ") == "" {
			headings = append(headings, at)
			at++
		}
	}
	headings = append(headings, len(lines))
	sections := appendProse(nil, lines[:headings[0]])
	for i, at := range headings[:len(headings)-1] {
		s, block := section{role: roleOf(lines[at]), items: map[string]string{}}, lines[at+2:headings[i+1]]
		switch s.role {
		case aside:
			s.text = lines[at] + ":\n" + reindent(block, 0)
		case parameters, keywords:
			for _, entry := range entries(block, 0, 4) {
				names, _, _ := strings.Cut(entry[0], ":")
				description := strings.TrimRight(strings.Join(entry[1:], "\n"), " \n")
				for name := range strings.SplitSeq(names, ",") {
					s.items[strings.TrimSpace(name)] = description
				}
			}
		}
		sections = append(sections, s)
	}
	return sections
}

var sphinxField = lazyregexp.New(`^:(param|parameter|arg|argument|key|keyword|type|returns?|rtype|raises?|except|exception|[ic]?var)` +
	`\b([^:]*):(.*)`)

// sphinx finds fields such as ":param name:", each of which runs to the next line that opens with a colon.
func sphinx(lines []string) []section {
	first := slices.IndexFunc(lines, sphinxField().MatchString)
	if first < 0 {
		return nil
	}
	described := section{role: parameters, items: map[string]string{}}
	for at := first; at < len(lines); at++ {
		field := sphinxField().FindStringSubmatch(lines[at])
		isParameter := func(kind string) bool {
			return strings.HasPrefix(kind, "param") || strings.HasPrefix(kind, "arg") || strings.HasPrefix(kind, "key")
		}
		if field == nil || !isParameter(field[1]) {
			continue
		}
		parts := []string{strings.TrimSpace(field[3])}
		for ; at+1 < len(lines) && !strings.HasPrefix(lines[at+1], ":"); at++ {
			parts = append(parts, strings.TrimLeft(lines[at+1], " "))
		}
		if words := strings.Fields(field[2]); len(words) > 0 {
			described.items[words[len(words)-1]] = strings.TrimSpace(strings.Join(parts, " "))
		}
	}
	return append(appendProse(nil, lines[:first]), described)
}
