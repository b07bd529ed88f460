package embed

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func useCacheFolder(t testing.TB, folder string) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, folder)
	}
}

func mustOpen(t testing.TB, source Source) *Model {
	t.Helper()
	model, err := Open(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func realModel(t testing.TB) *Model {
	folder := os.Getenv("MCP_CHECKUP_TEST_TOOLS")
	if folder == "" {
		t.Skip("set MCP_CHECKUP_TEST_TOOLS, as .ci/run does")
	}
	useCacheFolder(t, filepath.Join(folder, "cache"))
	return mustOpen(t, Source{Model: "all-MiniLM-L6-v2"})
}

// The numbers are every 64th of a vector from onnxruntime, Hugging Face's tokenizers and Xenova/all-MiniLM-L6-v2.
func TestReferenceVectors(t *testing.T) {
	model := realModel(t)
	for text, want := range map[string][]float64{
		"List the open pull requests of a repository.":                    {-0.01109, -0.03548, 0.08992, -0.02844, -0.16178, 0.04136},
		"Crème brûlée à İstanbul, ÆRØ og Straße; ΟΔΟΣ":                    {0.04479, -0.14245, -0.08505, 0.04282, 0.06571, -0.00241},
		"查询北京的天气 ファイルを読む 파일 읽기":                                           {0.06611, 0.00826, -0.03791, -0.01051, 0.00941, -0.02076},
		"read_file(path='/a/b.txt') — $5+3^2 “ok”… [SEP] 🙂 a\u200bb\x07c": {0.01525, 0.01753, -0.14133, -0.05060, -0.00367, 0.00457},
		"": {-0.11884, -0.07584, 0.00733, -0.08648, -0.05063, -0.04672},
		strings.Repeat("The ferry leaves at dawn and returns with unlabelled crates. ",
			40): {0.01692, 0.03210, -0.11844, 0.06605, 0.04419, -0.03618},
	} {
		vector, err := model.Vector(t.Context(), text)
		if err != nil {
			t.Fatal(err)
		}
		for i, number := range want {
			if got := float64(vector[64*i]); math.Abs(got-number) > 5e-5 {
				t.Errorf("%.40q: number %d is %.5f, want %.5f", text, 64*i, got, number)
			}
		}
	}
}

func BenchmarkQuery(b *testing.B) {
	model := realModel(b)
	for b.Loop() {
		if _, err := model.Vector(b.Context(), "List the open pull requests of a repository."); err != nil {
			b.Fatal(err)
		}
	}
}
