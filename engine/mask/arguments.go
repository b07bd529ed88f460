package mask

import (
	"slices"
	"strings"
)

var (
	flagName   = lazy(`^--?[A-Za-z][\w.-]*$`)
	scriptFlag = lazy(`^(?:-[a-z]?c|/[cC]|-Command)$`)
	namedValue = lazy(`(?s)^(?:--?[\w-]+=)??([\w.-]+)(?:=|: *)(?i:(?:bearer|basic|token) +)?(.+)$`)
	bareKey    = group(`^(?:--?[\w-]+=|\w+=|[a-z_]+:)?([\w+=.-]{12,}):?$`, looksRandom)
	bareLogin  = lazy(`^(?:[\w-]+=)?([\w.-]+:\S+@.+)$`)
	wholeURL   = lazy(`^(?:[\w-]+=)?[A-Za-z][\w+.:-]*://`)
	fileName   = lazy(`\.[a-z]{1,5}$`)
	// Within one argument, what a shell would obey is only a character.
	asOneWord = strings.NewReplacer(" ", "_", "\t", "_", "\r", "_", "\n", "_", `"`, "_", "'", "_", "`", "_", ";", "_", "&", "_", "|", "_")
)

// FindInArg returns what [Masker.FindInArgs] finds in args[i].
func (m *Masker) FindInArg(args []string, i int) []Match { return m.FindInArgs(args)[i] }

// FindInArgs returns the secrets in each word of a command line. The program should be among them, as it tells what -p means.
// In a word that a shell reads, no secret covers what that shell would run.
func (m *Masker) FindInArgs(words []string) [][]Match {
	var line strings.Builder
	for _, word := range words {
		line.WriteString(" " + asOneWord.Replace(word))
	}
	isOtherKind := func(m Match) bool { return m.Kind != kindAssigned }
	options := Merge(slices.DeleteFunc(commonShapes().find(line.String(), configOnly), isOtherKind))
	found, previous, start := make([][]Match, len(words)), "", 1
	code := readCommandLine(words)
	for i, word := range words {
		matches := m.findInWord(previous, word)
		// What seemed to be the rest of a secret is a command, which may have secrets of its own.
		for _, span := range code.commandsIn(start, len(word)) {
			for _, match := range m.findInWord("-c", word[span[0]:span[1]]) {
				matches = append(matches, Match{span[0] + match.Start, span[0] + match.End, match.Kind, match.Doubtful})
			}
		}
		for ; len(options) > 0 && options[0].Start < start+len(word); options = options[1:] {
			matches = append(matches, configured(max(options[0].Start-start, 0), min(options[0].End-start, len(word))))
		}
		found[i] = markCredentials(Merge(code.withoutCode(matches, start)), previous, word)
		previous, start = word, start+len(word)+1
	}
	return found
}

// findInWord finds what an argument gives away by itself, or by the flag before it.
func (m *Masker) findInWord(previous, arg string) []Match {
	matches := m.find(" "+strings.ReplaceAll(arg, "\\\n", "  "), inConfig) // an option's shape starts with a space
	for i := range matches {
		matches[i].Start, matches[i].End = max(matches[i].Start-1, 0), matches[i].End-1
	}
	if flagName().MatchString(previous) && isSecretName(previous) && arg != "" && !isFlag(arg) && isNotReference(arg) {
		matches = append(matches, configured(0, len(arg)))
	}
	// An argument that is one assignment keeps the spaces in its value. In a script, a command follows it.
	isScript := scriptFlag().MatchString(previous)
	if groups := namedValue().FindStringSubmatchIndex(arg); groups != nil && !isScript &&
		isSecretName(arg[groups[2]:groups[3]]) && isNotReference(arg[groups[4]:]) {
		matches = append(matches, configured(groups[4], len(arg)))
	}
	if key := bareKey(arg); key != nil && !fileName().MatchString(arg) {
		matches = append(matches, configured(key[0].Start, key[0].End))
	}
	// USER:PASSWORD@HOST, without a scheme.
	groups := bareLogin().FindStringSubmatchIndex(arg)
	if groups != nil && !wholeURL().MatchString(arg) && !strings.HasPrefix(arg, "mailto:") {
		if start, end := passwordOf(arg[groups[2]:]); end > 0 && hostStart().MatchString(arg[groups[2]+end+1:]) {
			matches = append(matches, configured(groups[2]+start, groups[2]+end))
		}
	}
	addresses := embeddedURL().FindAllStringIndex(arg, -1)
	if len(addresses) == 1 && wholeURL().MatchString(arg) && !isScript {
		addresses[0][1] = len(arg)
	}
	for _, span := range addresses {
		for _, match := range m.FindInURL(arg[span[0]:span[1]]) {
			matches = append(matches, Match{Start: span[0] + match.Start, End: span[0] + match.End, Kind: match.Kind})
		}
	}
	return matches
}

func isFlag(arg string) bool { return flagName().MatchString(arg) && !looksChosen(arg) }
