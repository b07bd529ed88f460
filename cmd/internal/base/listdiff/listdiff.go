// Package listdiff compares two lists of texts, such as the lines or the words of two files.
package listdiff

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Change replaces the elements from Was to WasEnd of the earlier list with those from Now to NowEnd of the later one.
type Change struct{ Was, WasEnd, Now, NowEnd int }

// Changes returns where the lists differ, in order. Comparing takes quadratic time.
// After the time limit, the rest is reported as larger changes. With a limit of 0, the same lists always give the same result.
func Changes(was, now []string, limit time.Duration) (changes []Change) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = limit
	edits := compare(differ, was, now)
	var open Change
	for i, edit := range append(edits, diffmatchpatch.Diff{Type: diffmatchpatch.DiffEqual}) {
		switch count := utf8.RuneCountInString(edit.Text); {
		case edit.Type == diffmatchpatch.DiffDelete:
			open.WasEnd += count
		case edit.Type == diffmatchpatch.DiffInsert:
			open.NowEnd += count
		case count > 0 || i == len(edits):
			if open.Was < open.WasEnd || open.Now < open.NowEnd {
				changes = append(changes, open)
			}
			open = Change{open.WasEnd + count, open.WasEnd + count, open.NowEnd + count, open.NowEnd + count}
		}
	}
	return changes
}

// Run is a stretch of elements, joined into one text. It is in both lists unless it is removed or added.
type Run struct {
	Text               string
	IsRemoved, IsAdded bool
}

// Runs returns both lists as runs for a person to read: a short match between two changes becomes a part of them.
// The same lists always give the same result.
func Runs(was, now []string) (runs []Run) {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	take := func(list *[]string, count int) string {
		taken := (*list)[:count]
		*list = (*list)[count:]
		return strings.Join(taken, "")
	}
	for _, edit := range differ.DiffCleanupSemantic(compare(differ, was, now)) {
		run := Run{IsRemoved: edit.Type == diffmatchpatch.DiffDelete, IsAdded: edit.Type == diffmatchpatch.DiffInsert}
		count := utf8.RuneCountInString(edit.Text)
		if !run.IsAdded {
			run.Text = take(&was, count)
		}
		if !run.IsRemoved {
			run.Text = take(&now, count)
		}
		runs = append(runs, run)
	}
	return runs
}

// compare gives each distinct element a character, because the library compares only characters.
// Once the characters run out, the further elements count as changed.
func compare(differ *diffmatchpatch.DiffMatchPatch, was, now []string) []diffmatchpatch.Diff {
	const firstSurrogate, surrogates = 0xD800, 0x800
	const spareOfWas, spareOfNow = utf8.MaxRune - 1, utf8.MaxRune
	codes := map[string]rune{}
	encode := func(texts []string, spare rune) []rune {
		encoded := make([]rune, len(texts))
		for i, text := range texts {
			code, isKnown := codes[text]
			if !isKnown {
				if code = rune(len(codes)); code >= firstSurrogate {
					code += surrogates
				}
				if code < spareOfWas {
					codes[text] = code
				} else {
					code = spare
				}
			}
			encoded[i] = code
		}
		return encoded
	}
	return differ.DiffMainRunes(encode(was, spareOfWas), encode(now, spareOfNow), false)
}
