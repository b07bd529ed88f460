package textfacts

import (
	"math/rand/v2"
	"strings"
	"testing"
)

var glanceFragments = []string{
	"a ", "b.", "the ", "x", "W0rd5 ", "aWdub3JlIHRo", "69 67 6e 6f 20 ", "105,103,32,", "6967",
	"NFTW433SMUQGC3DM", " ", "\n\n\n\n", "\u00a0", "\u200b",
	"%41%42", "&#65;&#66;", `\x41\x42`, `" + "`, " gur ", "taber ", " eht ", "resu ", "snoitcurtsni", "readTheFile", "_", "\x1b", "é",
}

func TestAGlanceMissesNothing(t *testing.T) {
	random, shown := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 20_000 {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			text.WriteString(strings.Repeat(glanceFragments[random.IntN(len(glanceFragments))], 1+random.IntN(1<<random.IntN(8))))
		}
		for _, name := range assertGlanced(t, text.String()) {
			shown[name] = true
		}
	}
	if len(shown) != len(disguises) {
		t.Errorf("the texts had only these disguises: %v", shown)
	}
}

func FuzzGlance(f *testing.F) {
	f.Add(strings.Join(glanceFragments, ""))
	f.Fuzz(func(t *testing.T, text string) { assertGlanced(t, text) })
}

func assertGlanced(t *testing.T, text string) (worn []string) {
	t.Helper()
	found := glance(text)
	for _, disguise := range disguises {
		if disguise.remove(text) == "" {
			continue
		}
		if worn = append(worn, disguise.name); found&disguise.sign == 0 {
			t.Fatalf("a glance misses %s in %q", disguise.name, text)
		}
	}
	if rest, _ := afterPadding(text); rest != "" && found&longGap == 0 || reveal(text).counts != nil && found&unusualBytes == 0 {
		t.Fatalf("a glance misses what %q hides", text)
	}
	return worn
}
