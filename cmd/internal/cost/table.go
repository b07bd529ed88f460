// Package cost turns tokens into dollars and shares of a context window.
package cost

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// DefaultModels are priced unless --model names others.
var DefaultModels = []string{"claude-sonnet-5", "gpt-5.5", "gemini-3.5-flash"}

//go:embed prices.json
var embeddedPrices []byte

// The fields of LiteLLM's format that are read.
const (
	fieldProvider   = "litellm_provider"
	fieldWindow     = "max_input_tokens"
	fieldInput      = "input_cost_per_token"
	fieldOutput     = "output_cost_per_token"
	fieldCacheRead  = "cache_read_input_token_cost"
	fieldCacheWrite = "cache_creation_input_token_cost"
	fieldOverhead   = "tool_use_system_prompt_tokens"
)

var numberFields = []string{fieldInput, fieldOutput, fieldCacheRead, fieldCacheWrite, fieldWindow, fieldOverhead}

// Table holds the prices of models.
type Table struct {
	// Source says where the prices come from, and their date.
	Source string
	models map[string]entry
}

// entry leaves its fields as they are spelled, so that a fault in one that is not read does no harm.
type entry jsonio.Object

type priceFile struct {
	AsOf   string           `json:"as_of"`
	Models map[string]entry `json:"models,case:ignore"`
}

// Embedded returns the table that is built into the program.
func Embedded() *Table {
	var file priceFile
	if err := jsonio.Decode(embeddedPrices, &file); err != nil {
		panic(err)
	}
	return &Table{Source: "LiteLLM's table as of " + file.AsOf, models: file.Models}
}

// AddFile lays a user's price file over the table.
func (t *Table) AddFile(path string) error {
	data, err := textfile.ReadJSON(path)
	if err != nil {
		return err
	}
	models, err := parseModels(data)
	if err == nil {
		err = checkNumbers(models)
	}
	if err != nil {
		return &textfile.Error{Path: path, Err: err}
	}
	t.overlay(models)
	t.Source = path + ", over " + t.Source
	return nil
}

// parseModels takes LiteLLM's map of models, bare or under "models".
func parseModels(data []byte) (map[string]entry, error) {
	var file priceFile
	if jsonio.Decode(data, &file) != nil || file.Models == nil {
		file.Models = map[string]entry{}
		for id, value := range jsonio.ObjectOf(data) {
			file.Models[id] = entry(jsonio.ObjectOf(value))
		}
	}
	delete(file.Models, "sample_spec") // documents the format, with texts for numbers
	for _, fields := range file.Models {
		if slices.ContainsFunc(numberFields, fields.has) {
			return file.Models, nil
		}
	}
	return nil, errors.New(`there is no price here; write {"MODEL": {"` + fieldInput + `": 3e-6, "` + fieldWindow + `": 200000}}`)
}

func checkNumbers(models map[string]entry) error {
	for _, id := range slices.Sorted(maps.Keys(models)) {
		for _, field := range numberFields {
			if _, isNumber := models[id].number(field); !isNumber && models[id].has(field) {
				return fmt.Errorf("%s of %q must be a number that is not negative, without quotes", field, id)
			}
		}
	}
	return nil
}

func (t *Table) overlay(models map[string]entry) {
	for id, fields := range models {
		// LiteLLM's bare Gemini ids are Vertex AI's prices, which must not replace those of the Gemini API.
		if _, listsBoth := models["gemini/"+id]; listsBoth {
			continue
		}
		id = t.resolve(id)
		merged := entry{}
		// A new input price makes the old tiers and cache prices wrong, so they are dropped.
		for field, value := range t.models[id] {
			if !fields.has(fieldInput) || !strings.Contains(field, "cost") {
				merged[field] = value
			}
		}
		for field, value := range fields {
			if fields.has(field) {
				merged[field] = value
			}
		}
		t.models[id] = merged
	}
}

// resolve lets a Gemini model be named without its "gemini/" prefix.
func (t *Table) resolve(id string) string {
	if t.models["gemini/"+id] != nil {
		return "gemini/" + id
	}
	return id
}

// Models looks up models by id, or the default ones.
func (t *Table) Models(ids []string) ([]Model, error) {
	if len(ids) == 0 {
		ids = DefaultModels
	}
	var models []Model
	for _, id := range ids {
		fields := t.models[t.resolve(id)]
		if _, priced := fields.number(fieldInput); !priced {
			return nil, fmt.Errorf("unknown model %q; add its %s with --prices FILE, or use one of: %s",
				id, fieldInput, strings.Join(KnownModels(), ", "))
		}
		models = append(models, Model{ID: id, fields: fields})
	}
	return models, nil
}

// KnownModels lists the models of the embedded table.
func KnownModels() []string {
	var ids []string
	for id := range Embedded().models {
		ids = append(ids, strings.TrimPrefix(id, "gemini/"))
	}
	return slices.Sorted(slices.Values(ids))
}

func (e entry) has(field string) bool { return e[field] != nil && string(e[field]) != "null" }

func (e entry) number(field string) (float64, bool) {
	value, err := strconv.ParseFloat(string(e[field]), 64)
	return value, err == nil && value >= 0
}
