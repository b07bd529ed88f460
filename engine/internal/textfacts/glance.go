package textfacts

import "strings"

// signs are what one pass over a text leaves possible. Most texts have none, and are spared a search for each disguise.
type signs uint8

const (
	unusualBytes signs = 1 << iota // beyond ASCII, or control characters that hide text
	longGap
	longRun
	manyDigits
	escapeMarks
	scrambledWord
	oddSpelling
)

// The kinds of bytes. Each of the first three counts in its own byte of a sum.
const (
	inRun        = 1 << 0 // may be part of an encoded text
	inGap        = 1 << 8
	inCodes      = 1 << 16 // may be part of a list of character codes
	alphanumeric = 1 << 24
	isDigit      = 1 << 25
	isUnusual    = 1 << 26
	isEscape     = 1 << 27
	isPlus       = 1 << 28
)

var byteKinds = func() (kinds [256]uint32) {
	const digits, small = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	for kind, members := range map[uint32]string{
		inRun | alphanumeric: digits + small + strings.ToUpper(small), inRun: "+/-_", inGap: " \t\n\v\f\r",
		inCodes: digits + "abcdefABCDEF ,:", isDigit: digits, isUnusual: "\x1b\b", isEscape: `%&\`, isPlus: "+",
	} {
		for _, c := range []byte(members) {
			kinds[c] |= kind
		}
	}
	for c := 0x80; c < len(kinds); c++ {
		kinds[c] = isUnusual
	}
	return kinds
}()

func tellSlot(four uint32) uint32 { return four * 0x85ebca6b >> 24 }

// tellStarts holds the first four bytes of each common word in ROT13 or backwards.
var tellStarts = func() (starts [256]uint32) {
	for _, tells := range [][]string{rot13Tells, backwardTells} {
		for _, tell := range tells {
			four := uint32(tell[0])<<24 | uint32(tell[1])<<16 | uint32(tell[2])<<8 | uint32(tell[3])
			if starts[tellSlot(four)] != 0 {
				panic("two tells share a slot")
			}
			starts[tellSlot(four)] = four
		}
	}
	return starts
}()

// glance may report a sign that a closer look does not bear out, but misses none.
func glance(text string) (found signs) {
	// A run's count starts so high that it reaches the top bit of its byte when the run is long enough.
	const counted, topBits = inRun | inGap | inCodes, 0x80 * (inRun | inGap | inCodes)
	const bias = (0x80-shortestEncoded)*inRun | (0x80-fewestPaddingLines)*inGap | (0x80-shortestCodes)*inCodes
	var kinds, runs, longRuns, lastFour, lastAlphanumerics uint32
	singles, digitsInWords := 0, 0
	for i := range len(text) {
		kind := byteKinds[text[i]]
		runs = (runs&^topBits + counted) & (kind & counted * 0xff)
		kinds, longRuns = kinds|kind, longRuns|(runs+bias)
		if lastFour = lastFour<<8 | uint32(text[i]); tellStarts[tellSlot(lastFour)] == lastFour {
			found |= scrambledWord
		}
		digitsInWords += int(kind / isDigit & lastAlphanumerics & 1)
		if lastAlphanumerics = lastAlphanumerics<<1 | kind/alphanumeric&1; lastAlphanumerics&0b11111 == 0b01010 {
			singles++
		}
	}
	note := func(sign signs, isThere bool) {
		if isThere {
			found |= sign
		}
	}
	note(unusualBytes|longGap, kinds&isUnusual != 0)
	note(longGap, longRuns&(0x80*inGap) != 0)
	note(longRun, longRuns&(0x80*inRun) != 0)
	note(manyDigits, longRuns&(0x80*inCodes) != 0)
	note(escapeMarks, kinds&isEscape != 0)
	mayBeName := len(text) >= shortestJoinedName && strings.IndexByte(text, ' ') < 0
	note(oddSpelling, kinds&isPlus != 0 || singles >= fewestSingles || digitsInWords >= 2 || mayBeName)
	return found
}
