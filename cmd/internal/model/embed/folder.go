package embed

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The files of a sentence-transformers model.
const (
	configFile          = "config.json"
	sentenceFile        = "sentence_bert_config.json"
	poolingFile         = "1_Pooling/config.json"
	tokenizerFile       = "tokenizer.json"
	tokenizerConfigFile = "tokenizer_config.json"
	vocabularyFile      = "vocab.txt"
	weightsFile         = "model.safetensors"
)

// config gathers the fields that matter from a model's JSON files, which use distinct names.
type config struct {
	ModelType    string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	PositionType string  `json:"position_embedding_type"`
	Width        int     `json:"hidden_size"`
	InnerWidth   int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Positions    int     `json:"max_position_embeddings"`
	Words        int     `json:"vocab_size"`
	TokenTypes   int     `json:"type_vocab_size"`
	Epsilon      float64 `json:"layer_norm_eps"`
	MaxTokens    int     `json:"max_seq_length"`
	PoolsMean    bool    `json:"pooling_mode_mean_tokens"`
	Pooling      string  `json:"pooling_mode"`
}

// load reads the model in a folder.
func load(folder string) (*bert, error) {
	model, err := describe(folder)
	if err != nil {
		return nil, err
	}
	weights, err := readTensors(filepath.Join(folder, weightsFile))
	if err == nil {
		err = model.setWeights(weights)
	}
	if err != nil {
		return nil, folderError(folder, fmt.Errorf("%s: %w", weightsFile, err))
	}
	return model, nil
}

// describe returns the model in a folder without its weights.
func describe(folder string) (*bert, error) {
	settings, err := readConfig(folder)
	if err != nil {
		return nil, folderError(folder, err)
	}
	tokenizer, err := readTokenizer(folder, settings.Words)
	if err != nil {
		return nil, folderError(folder, err)
	}
	return &bert{config: settings, tokenizer: tokenizer}, nil
}

func folderError(folder string, err error) error {
	return fmt.Errorf("cannot use the model in %s: %w; name a whole BERT sentence model, such as all-MiniLM-L6-v2", folder, err)
}

func readConfig(folder string) (config, error) {
	c := config{
		Activation: "gelu", PositionType: "absolute", TokenTypes: 2, Epsilon: 1e-12,
		MaxTokens: 256, PoolsMean: true, Pooling: "mean",
	}
	err := cmp.Or(readJSON(folder, configFile, &c),
		optional(readJSON(folder, sentenceFile, &c)), optional(readJSON(folder, poolingFile, &c)))
	c.MaxTokens = min(c.MaxTokens, c.Positions)
	switch {
	case err != nil:
		return c, err
	case c.ModelType != "bert" || c.Activation != "gelu" || c.PositionType != "absolute":
		return c, fmt.Errorf("%s describes %q with %q and %q positions, and not plain BERT",
			configFile, c.ModelType, c.Activation, c.PositionType)
	case min(c.Width, c.InnerWidth, c.Heads, c.Layers, c.Words, c.TokenTypes, c.MaxTokens-2) < 1 || c.Width%c.Heads != 0:
		return c, fmt.Errorf("%s or %s has a missing or impossible size", configFile, sentenceFile)
	case !c.PoolsMean || c.Pooling != "mean":
		return c, fmt.Errorf("%s asks for other pooling than the mean", poolingFile)
	}
	return c, nil
}

func readTokenizer(folder string, words int) (*wordPiece, error) {
	var file struct {
		Model struct {
			Type  string      `json:"type"`
			Vocab sdk.RawJSON `json:"vocab"`
		} `json:"model"`
	}
	var options struct {
		Lower        bool  `json:"do_lower_case"`
		StripAccents *bool `json:"strip_accents"`
	}
	options.Lower = true
	if err := optional(readJSON(folder, tokenizerConfigFile, &options)); err != nil {
		return nil, err
	}
	tokenizer := &wordPiece{ids: map[string]int{}, lower: options.Lower, stripAccents: *cmp.Or(options.StripAccents, &options.Lower)}
	if list, err := os.ReadFile(filepath.Join(folder, vocabularyFile)); err == nil {
		for id, piece := range strings.Split(strings.TrimSuffix(string(list), "\n"), "\n") {
			tokenizer.ids[strings.TrimSuffix(piece, "\r")] = id
		}
	} else if err := readJSON(folder, tokenizerFile, &file); err != nil {
		return nil, err
	} else if cmp.Or(file.Model.Type, "WordPiece") != "WordPiece" || jsonio.Decode(file.Model.Vocab, &tokenizer.ids) != nil {
		return nil, fmt.Errorf("%s is not a WordPiece tokenizer", tokenizerFile)
	}
	return tokenizer, tokenizer.validate(words)
}

func readJSON(folder, name string, value any) error {
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return err
	}
	// A null leaves the default.
	if err := json.Unmarshal(data, value, jsonio.Lenient, jsonv1.MergeWithLegacySemantics(true)); err != nil {
		return fmt.Errorf("%s is damaged: %w", name, err)
	}
	return nil
}

func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
