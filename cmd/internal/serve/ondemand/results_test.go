package ondemand

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var wayOnForm = regexp.MustCompile(`\{"id": "\w+", "offset": \d+\}`)

// readAll follows the notes to the end, and returns the pages.
func readAll(t *testing.T, results *Results, result []byte, limit int) (pages []string) {
	for {
		var page struct {
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
		}
		if err := jsonio.Decode(result, &page); err != nil {
			t.Fatal(err)
		}
		if pages = append(pages, page.Content[0].Text); len(page.Content) == 1 {
			return pages
		}
		var err error
		if result, err = results.Answer([]byte(wayOnForm.FindString(page.Content[1].Text)), limit); err != nil {
			t.Fatal(err)
		}
	}
}

func TestThePagesOfAResultAreAllOfIt(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(1, 2)), []string{"word ", "\n", "日本語", "😀", `"quoted"`, "        ", "9f86d081884c7d65", "é"}
	for range 200 {
		var text strings.Builder
		for range 1 + random.IntN(400) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		results, limit := &Results{}, 5+random.IntN(100)
		pages := readAll(t, results, results.Cap(jsonio.Encode(map[string]any{"content": []any{textBlock(text.String())}}), limit), limit)
		if strings.Join(pages, "") != text.String() {
			t.Fatalf("%q became %q", text.String(), pages)
		}
		if i := slices.IndexFunc(pages, func(page string) bool { return tokens.Count(page) > limit }); i >= 0 {
			t.Fatalf("%q has more than %d tokens", pages[i], limit)
		}
	}
}

func TestStructuredContentIsKeptUnlessItRepeatsTheText(t *testing.T) {
	rows := `{"rows":[1,2,3,4,5,6,7,8,9],"id":12345678901234567890}`
	for text, want := range map[string]string{"Nine rows.": "Nine rows.\n\n" + rows, rows + " ": rows + " "} {
		results := &Results{}
		result := jsonio.Encode(map[string]any{"content": []any{textBlock(text)}, "structuredContent": sdk.RawJSON(rows)})
		if got := strings.Join(readAll(t, results, results.Cap(result, 8), 8), ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAResultWithoutRoomPassesWhole(t *testing.T) {
	result := jsonio.Encode(map[string]any{"content": []any{textBlock(strings.Repeat("word ", 100))}})
	if got := (&Results{size: room}).Cap(result, 8); string(got) != string(result) {
		t.Error(string(got))
	}
}

func TestAnImageIsNoTextAlsoWhereStructuredContentRepeatsIt(t *testing.T) {
	content := `[{"type":"image","mimeType":"image/png","data":"` + strings.Repeat("iVBORw0K", 500) + `"}]`
	result := `{"content":` + content + `,"structuredContent":{"content":` + content + `}}`
	if got := (&Results{}).Cap([]byte(result), 8); string(got) != result {
		t.Error(string(got))
	}
}
