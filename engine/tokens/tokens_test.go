package tokens_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

var oracle, cl100kOracle = oracleOf("o200k_base"), oracleOf("cl100k_base")

func oracleOf(name string) func() *tiktoken.Tiktoken {
	return sync.OnceValue(func() *tiktoken.Tiktoken {
		tiktoken.SetBpeLoader(loader.NewOfflineLoader())
		encoding, err := tiktoken.GetEncoding(name)
		if err != nil {
			panic(err)
		}
		return encoding
	})
}

var fragments = []string{
	"a", "the", "Tool", "HTTP", "ǅ", "é", "É", "\u0301", "ʰ", "天气", "こんにちは", "привет", "שלום", "हिन्दी",
	"'", "'s", "'T", "'re", "'LL", "'d", "1", "234", "½", "٣", " ", "  ", "\t", "\n", "\r\n", "\u00a0", "\u0085",
	"\u2028", "\u200b", "\x1c", "/", `":"`, "{", "}", "_", "-", "...", "😀", "👨‍👩‍👧", "<|endoftext|>",
}

func TestCountEqualsTiktoken(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		assertSameCount(t, text.String())
	}
}

func TestLongWordsEqualTiktoken(t *testing.T) {
	for _, unit := range []string{"a", "ab", "天", " ", "=", "xq"} {
		assertSameCount(t, strings.Repeat(unit, 2001))
	}
}

func TestRealToolsEqualTiktoken(t *testing.T) {
	corpus.Each(t, testRealToolsEqualTiktoken)
}

func testRealToolsEqualTiktoken(t *testing.T, from corpus.Corpus) {
	for _, file := range from.Servers(t) {
		data, err := os.ReadFile(file)
		var compact bytes.Buffer
		if err = errors.Join(err, json.Compact(&compact, data)); err != nil {
			t.Fatal(err)
		}
		if got, want := tokens.Count(compact.String()), len(oracle().EncodeOrdinary(compact.String())); got != want {
			t.Errorf("%s: %d, tiktoken gives %d", file, got, want)
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add(strings.Join(fragments, ""))
	f.Fuzz(func(t *testing.T, text string) {
		assertSameCount(t, strings.ToValidUTF8(text, "\ufffd"))
	})
}

func assertSameCount(t *testing.T, text string) {
	t.Helper()
	if got, want := tokens.Count(text), len(oracle().EncodeOrdinary(text)); got != want {
		t.Fatalf("Count(%+q) = %d, tiktoken gives %d", text, got, want)
	}
	if got, want := tokens.CountCL100K(text), len(cl100kOracle().EncodeOrdinary(text)); got != want {
		t.Fatalf("CountCL100K(%+q) = %d, tiktoken gives %d", text, got, want)
	}
}

func BenchmarkCount(b *testing.B) {
	text := strings.Repeat(`{"name":"read_file","description":"Read the complete contents of a file as text."}`, 500)
	for name, count := range map[string]func(string) int{
		"ours":        tokens.Count,
		"tiktoken-go": func(text string) int { return len(oracle().EncodeOrdinary(text)) },
	} {
		b.Run(name, func(b *testing.B) {
			count("load the vocabulary")
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				count(text)
			}
		})
	}
}
