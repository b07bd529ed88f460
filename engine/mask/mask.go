// Package mask keeps secrets out of text that is shown or stored.
//
// It knows the shapes of common credentials, the names that secrets are given, and the values that one server was given.
package mask

import (
	"cmp"
	"slices"
	"strings"
)

// Placeholder stands where a secret was.
const Placeholder = "[masked]"

// Match is a secret in a text.
type Match struct {
	Start, End int    // byte offsets
	Kind       string // such as "github_token"; "configured" for a learned value
	// Doubtful is set if only a name or an option marks the value as a secret, so that it may be an example.
	// That is reason to mask it, but no proof.
	Doubtful bool
}

func configured(start, end int) Match { return Match{Start: start, End: end, Kind: kindConfigured} }

// origin is where a text is from, which sets how much is taken for a secret.
type origin int

const (
	inAddress origin = iota // names have their own rules there
	inResult                // code and prose that an agent works on, which a false alarm breaks
	inProse
	inConfig
	inLog // which may repeat a config
)

// Masker masks one server's secrets. The zero value knows only the common shapes.
// After the last call that learns, it is safe for concurrent use.
type Masker struct {
	secrets  []string // masked everywhere
	private  []string // too ordinary to mask in prose, but masked in a server's logs
	suspects []string // masked everywhere, as doubtful matches
}

// Suspecting returns a copy that masks these values too, for a quotation that has lost the name that marked them as secrets.
func (m *Masker) Suspecting(values []string) *Masker {
	const most = 256 // each costs a pass over every text
	suspects := slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		return len(value) < shortestSecret || isPlainWord(value) || isSentence(value)
	})
	slices.Sort(suspects)
	suspects = slices.Compact(suspects)
	return &Masker{m.secrets, m.private, suspects[:min(len(suspects), most)]}
}

// Find returns the secrets in text, in order and without overlap.
func (m *Masker) Find(text string) []Match {
	matches := m.find(text, inProse)
	if len(matches) == 0 {
		return nil
	}
	return Merge(slices.DeleteFunc(matches, func(match Match) bool {
		return match.Doubtful && isSentence(text[match.Start:match.End])
	}))
}

// FindInResult is like [Masker.Find] for a tool's result. It leaves what could be code, a stand-in or a cursor.
func (m *Masker) FindInResult(text string) []Match {
	return Merge(slices.DeleteFunc(m.find(text, inResult), func(match Match) bool {
		value := text[match.Start:match.End]
		if match.Kind == kindConnection {
			return !isLiteral(value) || passwordField().MatchString(value)
		}
		if match.Kind == kindAssigned && sourceText().MatchString(value) {
			return true
		}
		return match.IsCursor(nameAtEnd(strings.TrimRight(text[:match.Start], `"' :=`)))
	}))
}

// find is the one search behind all others. Its matches may overlap.
func (m *Masker) find(text string, from origin) []Match {
	// Most texts are short words, such as the keys of JSON, and no secret has that shape.
	const shortestShape = 20
	if len(text) < shortestShape && m.suspects == nil && isAllLetters(text) {
		return findValues(text, m.secrets)
	}
	weakest := doubtful
	if from >= inConfig {
		weakest = configOnly
	}
	matches := append(findPrivateKeys(text), commonShapes().find(text, weakest)...)
	matches = append(matches, findAWSSecrets(text, matches)...)
	matches = append(matches, findValues(text, m.secrets)...)
	for _, match := range findValues(text, m.suspects) {
		matches = append(matches, Match{match.Start, match.End, kindAssigned, true})
	}
	if from != inAddress {
		matches = append(matches, findAssignments(text, from)...)
		matches = append(matches, findSettings(text)...)
		matches = append(matches, findBareLogins(text)...)
	}
	for i, match := range matches {
		if match.Doubtful && (from >= inConfig || from == inAddress) { // a config holds no examples
			matches[i] = configured(match.Start, match.End)
		}
	}
	return matches
}

func isAllLetters(text string) bool {
	for i := range len(text) {
		if !isLetter(text[i]) {
			return false
		}
	}
	return true
}

// Text masks prose, such as a tool's description.
func (m *Masker) Text(text string) string { return Replace(text, m.Find(text)) }

// Log masks a server's error output, where it may print all that it was given.
func (m *Masker) Log(text string) string {
	return Replace(text, Merge(slices.Concat(m.find(text, inProse), m.find(text, inLog), findValues(text, m.private))))
}

// Replace puts [Placeholder] over each match. They must be in order and without overlap.
func Replace(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	var masked strings.Builder
	end := 0
	for _, match := range matches {
		masked.WriteString(text[end:match.Start])
		masked.WriteString(Placeholder)
		end = match.End
	}
	masked.WriteString(text[end:])
	return masked.String()
}

func findValues(text string, values []string) []Match {
	var matches []Match
	for _, value := range values {
		for end := 0; ; {
			offset := strings.Index(text[end:], value)
			if offset < 0 {
				break
			}
			end += offset + len(value)
			matches = append(matches, configured(end-len(value), end))
		}
	}
	return matches
}

// Merge sorts matches, and joins those that overlap. A known shape among them names the kind.
func Merge(matches []Match) []Match {
	if len(matches) == 0 {
		return nil
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Match
	for _, match := range matches {
		if last := len(merged) - 1; last >= 0 && match.Start <= merged[last].End {
			if !match.Doubtful && (merged[last].Doubtful || merged[last].Kind == kindConfigured && match.Kind != kindOpaque) {
				merged[last].Kind, merged[last].Doubtful = match.Kind, false
			}
			merged[last].End = max(merged[last].End, match.End)
		} else {
			merged = append(merged, match)
		}
	}
	return merged
}
