// Package tokens counts o200k_base and cl100k_base tokens without a network.
//
// It gives the same counts as tiktoken, but only counts, and stays near linear on a very long word.
package tokens

// Count returns the number of o200k_base tokens in text. Markers such as <|endoftext|> are plain text.
func Count(text string) int { return count(text, o200k(), pieceEnd) }

// Rank returns the place of a token in o200k_base.
func Rank(token string) (rank int, found bool) {
	merger := o200k().mergers.Get().(*merger)
	defer o200k().mergers.Put(merger)
	rank = int(merger.rank(token))
	return rank, rank != noRank
}

var o200k = loader("o200k_base")

func count(text string, vocabulary *vocabulary, pieceEnd func(string) int) (tokens int) {
	merger := vocabulary.mergers.Get().(*merger)
	defer vocabulary.mergers.Put(merger)
	for text != "" {
		end := pieceEnd(text)
		tokens += merger.count(text, end)
		text = text[end:]
	}
	return tokens
}
