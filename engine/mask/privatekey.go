package mask

import "strings"

// Between two lines of a key there may be escaped breaks, the quotes of source code, a diff's marks or line numbers.
const keyGap = `(?:\\+[nr]|[\s"',+>#*|:→-]|\d{1,6}[\t:|→ ])`

var (
	keyMarker = lazy(`----[- ](BEGIN|END) [A-Z0-9 ]*PRIVATE KEY[A-Z ]*[- ]----`)
	keyLine   = lazy(`[A-Za-z0-9+/]{40}`)
	bareBody  = lazy(`^(?:\s|\\+[nr])+[\w+/=]|^[\w+/=.]+$`)
	keyStart  = lazy(`^(?:` + keyGap + `*(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\"]*)*` +
		`(?:(?:` + keyGap + `*[\w+/=]{20,})+(?:(?:\r?\n|\\+[nr])+[\w+/=]+$)?|(?:\r?\n|\\+[nr])+[\w+/=]+(?:\.\.\.|$))`)
	keyEnd = lazy(`(?:[A-Za-z0-9+/]{40,}={0,2}` + keyGap + `+)+(?:[A-Za-z0-9+/=]+` + keyGap + `+){0,2}$`)
)

// findPrivateKeys finds whole keys, and those that were cut off at either end. A marker without a body is only a mention.
func findPrivateKeys(text string) []Match {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	var matches []Match
	add := func(start, end int) { matches = append(matches, Match{Start: start, End: end, Kind: "private_key"}) }
	markers := keyMarker().FindAllStringSubmatchIndex(text, -1)
	isBegin := func(i int) bool { return text[markers[i][2]] == 'B' }
	for i, covered := 0, 0; i < len(markers); i++ {
		start, end := markers[i][0], markers[i][1]
		if !isBegin(i) {
			if body := keyEnd().FindString(text[covered:start]); body != "" {
				add(start-len(body), end)
			}
			covered = end
			continue
		}
		body := text[end:]
		if i+1 < len(markers) {
			body = text[end:markers[i+1][0]]
			if !isBegin(i+1) && !strings.Contains(body, "-----") &&
				(keyLine().MatchString(body) || bareBody().MatchString(body) || keyStart().MatchString(body)) {
				i++
				covered = markers[i][1]
				add(start, covered)
				continue
			}
		}
		if covered = end + len(keyStart().FindString(body)); covered > end {
			add(start, covered)
		}
	}
	return matches
}
