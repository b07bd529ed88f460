package listdiff

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestBothFormsRebuildTheLists(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	list := func(distinct int) (words []string) {
		for range random.IntN(300) {
			words = append(words, strconv.Itoa(random.IntN(distinct))+" ")
		}
		return words
	}
	for range 300 {
		distinct := 1 + random.IntN(400)
		was, now := list(distinct), list(distinct)
		rebuilt := slices.Clone(was)
		for _, c := range slices.Backward(Changes(was, now, 0)) {
			rebuilt = slices.Replace(rebuilt, c.Was, c.WasEnd, now[c.Now:c.NowEnd]...)
		}
		var before, after string
		for _, run := range Runs(was, now) {
			if !run.IsAdded {
				before += run.Text
			}
			if !run.IsRemoved {
				after += run.Text
			}
		}
		if !slices.Equal(rebuilt, now) || before != strings.Join(was, "") || after != strings.Join(now, "") {
			t.Fatalf("%q and %q gave %q, %q and %q", was, now, rebuilt, before, after)
		}
	}
}

// Characters from 0xD800 on are surrogates, which a Go string would all turn into one.
func TestAChangeAmongManyDistinctElementsIsFound(t *testing.T) {
	was := make([]string, 0xD800+2)
	for i := range was {
		was[i] = strconv.Itoa(i)
	}
	now := slices.Clone(was)
	now[0xD800] = "other"
	if got := Changes(was, now, 0); !slices.Equal(got, []Change{{0xD800, 0xD801, 0xD800, 0xD801}}) {
		t.Errorf("got %v", got)
	}
}
