package toolsearch

import (
	"bytes"
	"encoding/base64"
	"math"
	"sync"

	"github.com/kljensen/snowball/english"
	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	commonRank = 200.0
	rareRank   = 50_000.0
	minRarity  = 0.1
)

// wordRanks orders words from common to rare. The token counter's vocabulary, which the program already holds,
// was built by merging the most frequent pairs first, so a word's line in it tells how common the word is.
var wordRanks = sync.OnceValue(func() map[string]int {
	file, _ := assets.Assets.ReadFile("o200k_base.tiktoken")
	ranks := map[string]int{}
	rank := 0
	for line := range bytes.Lines(file) {
		encoded, _, _ := bytes.Cut(line, []byte(" "))
		token, _ := base64.StdEncoding.AppendDecode(nil, encoded)
		if word, isWord := bytes.CutPrefix(token, []byte(" ")); isWord {
			ranks[string(word)] = rank
		}
		rank++
	}
	return ranks
})

// rarity is how much a word of a query says, up to 1. A few hundred descriptions are too little text to show that
// an everyday word which only one of them uses says little.
func rarity(word string) float64 {
	if english.IsStopWord(word) {
		return minRarity
	}
	rank, found := wordRanks()[word]
	if !found {
		return 1
	}
	return min(1, max(minRarity, math.Log(float64(rank)/commonRank)/math.Log(rareRank/commonRank)))
}
