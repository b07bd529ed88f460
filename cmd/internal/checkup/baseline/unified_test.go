package baseline

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestHunksTurnOneTextIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (lines []string) {
		for range random.IntN(12) {
			lines = append(lines, string(rune('a'+random.IntN(3)))+"\n")
		}
		return lines
	}
	for range 5000 {
		was, now := text(), text()
		patched := slices.Clone(was)
		for _, h := range slices.Backward(hunks(was, now)) {
			patched = slices.Replace(patched, h.was, h.wasEnd, now[h.now:h.nowEnd]...)
		}
		if !slices.Equal(patched, now) {
			t.Fatalf("from %q to %q, the hunks give %q", was, now, patched)
		}
		if !slices.Equal(was, now) {
			if diff, _ := unified(strings.Join(was, ""), strings.Join(now, "")); !strings.HasPrefix(diff, "@@") {
				t.Fatalf("from %q to %q, the diff is %q", was, now, diff)
			}
		}
	}
}

func TestADiffShowsTheChange(t *testing.T) {
	if diff, line := unified("a\nb\nc\nd\n", "a\nb\nx\nd\n"); diff != "@@ -2,3 +2,3 @@\n b\n-c\n+x\n d" || line != 3 {
		t.Errorf("line %d:\n%s", line, diff)
	}
	long := strings.Repeat("word ", 1000)
	for name, texts := range map[string][2]string{
		"far to the right":     {long + "\n", long + "added\n"},
		"after a long removal": {strings.Repeat("old\n", 10000), "added\n"},
	} {
		if diff, _ := unified(texts[0], texts[1]); !strings.Contains(diff, "added") || len(diff) > 1000 {
			t.Errorf("%s: %.2000s", name, diff)
		}
	}
}

func TestTheLongestTextsGoFirst(t *testing.T) {
	files := map[string]ArtifactFile{"long": {Hash: "l", Text: new("0123456789")}, "short": {Hash: "s", Text: new("01")}}
	file := File{Artifacts: map[string]Artifact{"k": {Files: files}}}
	if !file.shedTexts(5) || files["long"] != (ArtifactFile{Hash: "l"}) || files["short"].Text == nil {
		t.Errorf("left %v", files)
	}
	if !file.shedTexts(5) || file.shedTexts(5) {
		t.Error("it must end once no text is left")
	}
}
