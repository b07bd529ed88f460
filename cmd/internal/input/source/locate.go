package source

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Sought is a tool, a prompt, a resource or the instructions of a server.
type Sought struct {
	// Server sets the things of one server apart from those of another.
	Server string
	// Names are the strings by which it is registered, and Text is its description.
	Names []string
	Text  string
}

// evidence says why a place may be the declaration, the weakest first.
type evidence int

const (
	byDeclaration evidence = iota + 1 // its name stands where names are registered, with some other text
	byText
	byIdentifierAndText
	byLiteralAndText
)

type candidate struct {
	sdk.Location
	kind     fileKind
	evidence evidence
	// share is how much of the text stands there, in percent.
	share int
}

func (c candidate) compare(other candidate) int {
	return cmp.Or(cmp.Compare(c.kind, other.kind), cmp.Compare(c.evidence, other.evidence), cmp.Compare(c.share, other.share))
}

// mostTies limits how many equal candidates are kept. That many say nothing about the place.
const mostTies = 8

// Locate searches the folders for the line that declares each thing, in any language. A place that is in doubt is left zero.
func Locate(ctx context.Context, folders []string, sought []Sought) ([]sdk.Location, error) {
	index, best := newIndex(sought), make([][]candidate, len(sought))
	offer := func(thing int, c candidate) {
		switch known := best[thing]; {
		case known == nil || c.compare(known[0]) > 0:
			best[thing] = []candidate{c}
		case c.compare(known[0]) == 0 && len(known) < mostTies && !slices.Contains(known, c):
			best[thing] = append(known, c)
		}
	}
	for _, folder := range folders {
		if err := eachFile(ctx, folder, func(file sourceFile) { index.search(file, offer) }); err != nil {
			return nil, err
		}
	}
	return choose(sought, best), nil
}

// choose picks each thing's place. A tie goes to the file that clearly declares most of the server's other things.
func choose(sought []Sought, best [][]candidate) []sdk.Location {
	type home struct{ server, file string }
	votes, balance := map[home]int{}, map[string]int{}
	// A folder named beside a single server is taken to be its source. With several servers, only their texts can show whose source it is.
	isOfOne := !slices.ContainsFunc(sought, func(s Sought) bool { return s.Server != sought[0].Server })
	for i, tied := range best {
		if balance[sought[i].Server]--; tied != nil && (isOfOne || tied[0].share >= wholeText) {
			balance[sought[i].Server] += 2
		}
		if len(tied) == 1 {
			votes[home{sought[i].Server, tied[0].File}]++
		}
	}
	places := make([]sdk.Location, len(sought))
	for i, tied := range best {
		votesFor := func(c candidate) int { return votes[home{sought[i].Server, c.File}] }
		slices.SortStableFunc(tied, func(a, b candidate) int { return votesFor(b) - votesFor(a) })
		switch {
		case tied == nil || len(tied) == mostTies || len(tied) > 1 && votesFor(tied[0]) <= 2*votesFor(tied[1]):
		// If most of a server is missing, this is the source of another server that shares some names.
		case tied[0].share < wholeText && balance[sought[i].Server] < 0:
		default:
			places[i] = tied[0].Location
		}
	}
	return places
}
