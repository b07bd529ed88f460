package regoplan

import (
	"math/rand/v2"
	"regexp"
	"testing"
)

func TestPatternsMatchAsRegexpDoes(t *testing.T) {
	hasTable := map[string]bool{
		`^[a-c_]{1,4}$`: true, `^[a-c_][a-c0-9.]{0,3}$`: true, `^[[:ascii:]\p{P}]*$`: true, `^[\w-]+$`: true, `^[^a]+?$`: true,
		`^[ab][a0][^_]*\z`: true, `^[aé]{2}$`: true, `^[ab]{0}$`: true,
		`^[ab]{2,}$`: false, `^[ab]+`: false, `^[ab]+$|0`: false, `^[ab]*[a0]+$`: false, `^[ab](?m)[ab]*$`: false, `^[aA][ab]*$`: false,
		`^[ab]$`: false, `^[ab](a0)*$`: false, `(?i)^[a-c]+$`: false, ``: false,
	}
	letters := []string{"a", "a", "b", "A", "0", "_", ".", "\n", "é", "…", "\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	for source, want := range hasTable {
		if got := newPattern(source).classes != nil; got != want {
			t.Errorf("%s has a table: %v, want %v", source, got, want)
		}
		compiled := regexp.MustCompile(source)
		for range 3000 {
			text := ""
			for range random.IntN(7) {
				text += letters[random.IntN(len(letters))]
			}
			if got := regexMatch(source, text); got != compiled.MatchString(text) {
				t.Fatalf("%s on %q gives %v", source, text, got)
			}
		}
	}
	if got := regexMatch(`^[a`, "a"); got != nil {
		t.Errorf("a broken pattern gives %v, and is not left to OPA", got)
	}
}
