package journal

import (
	"bytes"
	"fmt"
	"index/suffixarray"
	"os"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// shortestCopy is the least length of a copied range. With shorter ranges, the offsets would give away the old text.
const shortestCopy = 8

// delta is the recipe that rebuilds the old file from the new one. It works on their text in UTF-8.
type delta struct {
	Encoding encoding `json:"encoding,omitempty"`
	Pieces   []piece  `json:"pieces,omitempty"`
}

// piece is one of these: a range of the new text, a literal, or the value of a variable.
type piece struct {
	Offset int `json:"offset,omitzero"`
	Length int `json:"length,omitzero"`

	Text string `json:"text,omitempty"`
	// Bytes is for a literal that is not UTF-8.
	Bytes []byte `json:"bytes,omitempty"`

	Variable string `json:"variable,omitempty"`
	Spelling string `json:"spelling,omitempty"`
}

func (p piece) from(text []byte) []byte {
	switch spell := spellings[p.Spelling]; {
	case spell != nil:
		return []byte(spell(os.Getenv(p.Variable)))
	case p.Length > 0 && p.Offset >= 0 && p.Length <= len(text)-p.Offset:
		return text[p.Offset : p.Offset+p.Length]
	}
	return append([]byte(p.Text), p.Bytes...)
}

func (d delta) replay(after []byte) []byte {
	source, text := encodingOf(after).decode(after), []byte{}
	for _, piece := range d.Pieces {
		text = append(text, piece.from(source)...)
	}
	return d.Encoding.encode(text)
}

func (d delta) variables() (names []string) {
	for _, piece := range d.Pieces {
		if piece.Variable != "" && !slices.Contains(names, piece.Variable) {
			names = append(names, piece.Variable)
		}
	}
	return names
}

// reverseDelta fails if a secret of the old file is neither whole in the new one nor the value of a variable.
func reverseDelta(file File) (delta, error) {
	d := delta{Encoding: encodingOf(file.Before)}
	if len(file.Before) == 0 {
		return d, nil
	}
	before, after := d.Encoding.decode(file.Before), encodingOf(file.After).decode(file.After)
	values, err := valuesIn(before, file)
	if err != nil {
		return d, err
	}
	// A first pass finds the edits, so that only the text around them is searched for secrets.
	index := suffixarray.New(after)
	rough, _ := cut(before, index, nil)
	var secrets []mask.Match
	if !file.IsMasked {
		secrets = secretsIn(before, surroundings(rough, len(before)))
	}
	var lost *secret
	if d.Pieces, lost = cut(before, index, withValues(secrets, values)); lost != nil {
		return d, fmt.Errorf("%s:%d: the edit takes out a secret, which could be put back only from a stored copy; "+
			"make this change by hand",
			file.Path, 1+bytes.Count(before[:lost.start], []byte("\n")))
	}
	if !bytes.Equal(d.replay(file.After), file.Before) {
		return d, fmt.Errorf("%s is not valid UTF-16, so an edit could not be undone; save it as UTF-8", file.Path)
	}
	return d, nil
}

// cut divides a text into pieces, without splitting a secret. It stops at a secret that no piece can stand for.
func cut(text []byte, source *suffixarray.Index, secrets []secret) (pieces []piece, lost *secret) {
	done := 0
	addLiteral := func(end int) {
		if literal := text[done:end]; !utf8.Valid(literal) {
			pieces = append(pieces, piece{Bytes: literal})
		} else if len(literal) > 0 {
			pieces = append(pieces, piece{Text: string(literal)})
		}
	}
	for at := 0; at < len(text); {
		for len(secrets) > 0 && secrets[0].end <= at {
			secrets = secrets[1:]
		}
		next := longestCopy(text[at:], source)
		end := at + next.Length
		if i := sort.Search(len(secrets), func(i int) bool { return secrets[i].end > end }); i < len(secrets) {
			end = min(end, secrets[i].start)
		}
		next.Length = end - at
		switch isSecret := len(secrets) > 0 && secrets[0].start == at; {
		case isSecret && end == at && secrets[0].value.Variable == "":
			return nil, &secrets[0]
		case isSecret && end == at:
			next, end = secrets[0].value, secrets[0].end
		case !isSecret && next.Length < shortestCopy:
			at++
			continue
		}
		addLiteral(at)
		pieces, at, done = append(pieces, next), end, end
	}
	addLiteral(len(text))
	return pieces, nil
}

// longestCopy finds the longest prefix of the text that occurs in the source.
func longestCopy(text []byte, source *suffixarray.Index) piece {
	bound := 1
	for bound < len(text) && source.Lookup(text[:bound], 1) != nil {
		bound *= 2
	}
	length := sort.Search(min(bound, len(text)), func(n int) bool { return source.Lookup(text[:n+1], 1) == nil })
	if length == 0 {
		return piece{}
	}
	return piece{Offset: source.Lookup(text[:length], 1)[0], Length: length}
}

// surroundings returns the parts of the old text that are not deep inside a copy.
func surroundings(pieces []piece, size int) []span {
	const margin = 8 << 10 // more than a private key
	var parts []span
	start, at := 0, 0
	for _, piece := range pieces {
		if piece.Length > 2*margin {
			parts, start = append(parts, span{start, at + margin}), at+piece.Length-margin
		}
		at += piece.Length + len(piece.Text) + len(piece.Bytes)
	}
	return append(parts, span{start, size})
}
