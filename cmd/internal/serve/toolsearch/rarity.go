package toolsearch

import (
	"math"

	"github.com/kljensen/snowball/english"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
)

const (
	commonRank = 200.0
	rareRank   = 50_000.0
	minRarity  = 0.1
)

// rarity estimates how much a word of a query says, up to 1. The descriptions cannot show that: among a few
// hundred, even an everyday word may occur only once.
func rarity(word string) float64 {
	if english.IsStopWord(word) {
		return minRarity
	}
	// The vocabulary was built by merging the most frequent pairs first, so a rank tells how common a word is.
	rank, found := tokens.Rank(" " + word)
	if !found {
		return 1
	}
	return min(1, max(minRarity, math.Log(float64(rank)/commonRank)/math.Log(rareRank/commonRank)))
}
