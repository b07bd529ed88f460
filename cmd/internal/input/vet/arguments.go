package vet

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

const mostArguments = 12

// arguments are what a package gets where nobody has given it any.
type arguments struct {
	secrets *secrets
	// areGiven says that the user or a manifest has chosen the arguments, so that none is added.
	areGiven bool
	// stdio holds the arguments that choose the stdio transport, as guessed from the package's README.
	stdio []string
	// demanded holds the arguments that the package's error messages ask for, and names says what each is for.
	demanded, names []string
}

var (
	// These are the words of argparse, yargs, click and commander.
	demandedList  = lazyregexp.New(`(?m)(the following arguments are required|Missing required arguments?): ([\w/, -]+)`)
	demandedOne   = lazyregexp.New(`(?:Missing (?:option|argument)|required option|missing required argument) '([\w/, -]+)`)
	demandInWords = lazyregexp.New(`(?i)\b(?:provide|specify|pass|supply) (?:an?|the|at least one) ((?:[a-z]+ ){0,2}` +
		`(?:url|uri|string|directory|folder|path|file|key|token)) as (?:an?|the) (?:[a-z-]+ ){0,2}argument`)
	usageLine   = lazyregexp.New(`(?im)^usage: (?:[\w@./-]+ )+((?:<[\w-]+> ?)+)`)
	stdioChoice = lazyregexp.New(`[\s"'](?:(--stdio)|(--transport|--mode|-t)["',=\s]+stdio)(?:[\s"']|$)|^(?:@\S+?)?",\s*"(stdio)"`)
	listGoesOn  = lazyregexp.New(`^(?:@[\w.]+)?"[,\]]`)
)

// stdioIn returns the arguments by which a README's commands and configs make the package speak on stdio and not serve HTTP.
func stdioIn(readme, name string) []string {
	if name == "" {
		return nil
	}
	for _, rest := range strings.Split(readme, name)[1:] {
		rest, ends := rest[:min(len(rest), 400)], "\n`"
		if listGoesOn().MatchString(rest) {
			ends = "]}"
		}
		if end := strings.IndexAny(rest, ends); end >= 0 {
			rest = rest[:end]
		}
		switch match := stdioChoice().FindStringSubmatch(rest); {
		case match == nil:
		case match[2] != "":
			return []string{match[2], "stdio"}
		default:
			return []string{match[1] + match[3]}
		}
	}
	return nil
}

// demandsIn returns the options, with their dashes, and the names of the other arguments that a complaint calls missing.
func demandsIn(complaint string) (demands []string) {
	longest := func(spellings string) string {
		all := append(strings.FieldsFunc(spellings, func(r rune) bool { return strings.ContainsRune("/, ", r) }), "")
		return slices.MaxFunc(all, func(a, b string) int { return len(a) - len(b) })
	}
	if match := demandedList().FindStringSubmatch(complaint); match != nil {
		for one := range strings.SplitSeq(match[2], ",") {
			if one = longest(one); one != "" && strings.HasPrefix(match[1], "Missing") {
				one = "--" + one
			}
			demands = append(demands, one)
		}
	} else if match := demandedOne().FindStringSubmatch(complaint); match != nil {
		demands = []string{longest(match[1])}
	} else if match := demandInWords().FindStringSubmatch(complaint); match != nil {
		demands = []string{match[1]}
	} else if match := usageLine().FindStringSubmatch(complaint); match != nil {
		demands = strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune("<> ", r) })
	}
	return slices.DeleteFunc(demands, func(one string) bool { return strings.Trim(one, "-") == "" || len(one) > 60 })
}

// learn gives a decoy to each argument that the complaint of a failed start asks for, and reports whether any is new.
func (a *arguments) learn(complaint string) (isNew bool) {
	for _, demand := range demandsIn(complaint) {
		name := strings.ToUpper(strings.NewReplacer("-", "_", " ", "_").Replace(strings.TrimLeft(demand, "-")))
		if a.areGiven || slices.Contains(a.names, name) || len(a.names) >= mostArguments {
			continue
		}
		if strings.HasPrefix(demand, "-") {
			a.demanded = append(a.demanded, demand)
		}
		a.names, a.demanded, isNew = append(a.names, name), append(a.demanded, a.secrets.fill(name, shapeOf(name))), true
	}
	return isNew
}

// dropGuesses removes the guessed arguments, and reports whether there were any.
func (a *arguments) dropGuesses() bool {
	had := a.stdio != nil
	a.stdio = nil
	return had
}

func (a *arguments) values(home string) (values []string) {
	for _, value := range slices.Concat(a.stdio, a.demanded) {
		values = append(values, inHome(home, value))
	}
	return values
}

// note tells the user what was added, or is "".
func (a *arguments) note() string {
	var parts []string
	if a.stdio != nil {
		parts = append(parts, strings.Join(a.stdio, " ")+", as in its README")
	}
	if a.names != nil {
		parts = append(parts, "a made-up argument for "+strings.Join(a.names, ", "))
	}
	if parts == nil {
		return ""
	}
	return "it was started with " + strings.Join(parts, ", and ") + "; to choose its arguments, put them after --"
}
