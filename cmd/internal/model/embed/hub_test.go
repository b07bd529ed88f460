package embed

import (
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

const tinyConfig = `{"model_type":"bert","hidden_size":8,"intermediate_size":8,"num_attention_heads":2,
	"num_hidden_layers":1,"max_position_embeddings":8,"vocab_size":8,"type_vocab_size":8}`

func tinyWeights(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	header := map[string]any{}
	var data []byte
	add := func(name string, shape ...int) {
		start := len(data)
		for range 1 << (3 * len(shape)) {
			data, _ = binary.Append(data, binary.LittleEndian, random.Float32()-0.5)
		}
		header[name] = map[string]any{"dtype": "F32", "shape": shape, "data_offsets": []int{start, len(data)}}
	}
	for _, name := range []string{"word", "position", "token_type"} {
		add("embeddings."+name+"_embeddings.weight", 8, 8)
	}
	for _, name := range []string{
		"attention.self.query", "attention.self.key", "attention.self.value",
		"attention.output.dense", "intermediate.dense", "output.dense",
	} {
		add("encoder.layer.0."+name+".weight", 8, 8)
		add("encoder.layer.0."+name+".bias", 8)
	}
	for _, name := range []string{"embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"} {
		add(name+".LayerNorm.weight", 8)
		add(name+".LayerNorm.bias", 8)
	}
	text, _ := json.Marshal(header)
	return string(slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data))
}

func write(t *testing.T, folder, name, text string) {
	if err := store.Write(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func writeTinyModel(t *testing.T, folder string) string {
	write(t, folder, configFile, tinyConfig)
	write(t, folder, tokenizerFile, `{"model":{"vocab":{"[PAD]":0,"[UNK]":1,"[CLS]":2,"[SEP]":3,"[MASK]":4,"tea":5,"##pot":6,"!":7}}}`)
	write(t, folder, weightsFile, tinyWeights(1))
	return folder
}

// startHub serves the model sentence-transformers/tiny, and counts requests.
func startHub(t *testing.T) *atomic.Int32 {
	var requests atomic.Int32
	files := http.StripPrefix("/sentence-transformers/tiny/resolve/main", http.FileServer(http.Dir(writeTinyModel(t, t.TempDir()))))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	useCacheFolder(t, t.TempDir())
	t.Setenv("HF_ENDPOINT", server.URL)
	for _, name := range []string{"HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE"} {
		t.Setenv(name, "")
	}
	return &requests
}

func expectOpenError(t *testing.T, source Source, want string) {
	t.Helper()
	if _, err := Open(t.Context(), source); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestDownloadsOnceAndAgainIfDamaged(t *testing.T) {
	requests := startHub(t)
	first := mustOpen(t, Source{Model: "tiny"})
	requests.Store(0)
	mustOpen(t, Source{Model: "sentence-transformers/tiny"})
	if requests.Load() != 0 {
		t.Error("the model was downloaded twice")
	}
	folder, _ := store.CacheFolder("models", "sentence-transformers--tiny")
	write(t, folder, weightsFile, tinyWeights(1)[:3000])
	if mustOpen(t, Source{Model: "tiny"}).cache != first.cache {
		t.Error("the second download differs")
	}
	expectOpenError(t, Source{Model: "other"}, "cannot download config.json of sentence-transformers/other: HTTP status 404")
	expectOpenError(t, Source{Model: "../absent"}, "neither a folder nor")
}

func TestOfflineWithHuggingFacesCache(t *testing.T) {
	requests := startHub(t)
	t.Setenv("HF_HUB_OFFLINE", "true")
	expectOpenError(t, Source{Model: "tiny"}, "HF_HUB_OFFLINE")
	home := t.TempDir()
	repository := filepath.Join(home, "hub", "models--sentence-transformers--tiny")
	write(t, repository, "refs/main", "abc")
	writeTinyModel(t, filepath.Join(repository, "snapshots", "abc"))
	t.Setenv("HF_HOME", home)
	mustOpen(t, Source{Model: "tiny"})
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", filepath.Join(home, "hub"))
	mustOpen(t, Source{Model: "tiny"})
	if requests.Load() != 0 {
		t.Error("the hub was asked")
	}
}

func TestUnusableFolders(t *testing.T) {
	weights := tinyWeights(1)
	for _, c := range []struct{ file, text, want string }{
		{configFile, "{", "config.json is damaged"},
		{configFile, `{"model_type":"mpnet"}`, "not plain BERT"},
		{configFile, `{"model_type":"bert"}`, "impossible size"},
		{configFile, strings.Replace(tinyConfig, `layers":1`, `layers":2000000000`, 1),
			"encoder.layer.1.attention.self.query.weight is missing"},
		{poolingFile, `{"pooling_mode_mean_tokens":false}`, "other pooling"},
		{tokenizerFile, `{"model":{"type":"Unigram"}}`, "not a WordPiece"},
		{vocabularyFile, "tea\n", "has no [CLS]"},
		{vocabularyFile, "a\nb\nc\nd\n" + strings.Join(specialTokens[:], "\r\n"), "does not fit"},
		{weightsFile, "<html>Please sign in", "not in the safetensors format"},
		{weightsFile, weights[:len(weights)-1], "is cut short"},
		{weightsFile, strings.ReplaceAll(weights, "F32", "F16"), `is "F16"`},
	} {
		folder := writeTinyModel(t, t.TempDir())
		write(t, folder, c.file, c.text)
		expectOpenError(t, Source{Model: folder}, c.want)
	}
	folder := writeTinyModel(t, t.TempDir())
	os.Remove(filepath.Join(folder, weightsFile))
	expectOpenError(t, Source{Model: folder}, weightsFile)
}

func TestNewWeightsGetNewVectors(t *testing.T) {
	useCacheFolder(t, t.TempDir())
	source := Source{Model: writeTinyModel(t, t.TempDir())}
	before := mustCache(t, mustOpen(t, source), "tea")
	write(t, source.Model, weightsFile, tinyWeights(2))
	if after := mustCache(t, mustOpen(t, source), "tea"); slices.Equal(before[0], after[0]) {
		t.Error("the old model's vector came back")
	}
}

func TestWordPiece(t *testing.T) {
	model, err := describe(writeTinyModel(t, t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]int{
		"TÉA\u200bpot!":                   {2, 5, 6, 7, 3},
		"teacup tea[MASK]茶":               {2, 1, 5, 4, 1, 3},
		"tea" + strings.Repeat("pot", 33): {2, 1, 3},
		strings.Repeat("teapot ", 9):      {2, 5, 6, 5, 6, 5, 6, 3},
	} {
		if got := model.tokenizer.encode(text, model.MaxTokens); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}
