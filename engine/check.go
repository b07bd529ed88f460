package engine

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// BuiltInPack is the name of the pack that is part of this module.
const BuiltInPack = "built-in"

// Check describes a loaded check, as it is tuned.
type Check struct {
	sdk.Check
	// Pack is the name of its pack.
	Pack string `json:"pack"`
	// File defines it.
	File string `json:"file"`
	// Language is "rego" or "wasm".
	Language string `json:"language"`
	Disabled bool   `json:"disabled"`
	// ReadsOnlyConfig is true if it judges a server that was not started as well as one that was.
	ReadsOnlyConfig bool `json:"-"`
}

// JudgesCalls is true for a check that needs a call. It runs on an inventory with one, and no other check does.
func (c Check) JudgesCalls() bool { return contract.Moment(c.Needs) == sdk.FactCall }

// JudgesResults is like [Check.JudgesCalls], for what a call has returned.
func (c Check) JudgesResults() bool { return contract.Moment(c.Needs) == sdk.FactResult }

// NeedsDesign is true for a check that runs only after [AddDesign].
func (c Check) NeedsDesign() bool { return contract.NeedsFact(c.Needs, sdk.FactDesign) }

// Pack describes a loaded pack.
type Pack struct {
	Name string `json:"name"`
	// Version is the revision in its manifest, or "".
	Version string `json:"version"`
	// Digest is the SHA-256 of a built pack's file, or else of the checks and data.
	Digest string `json:"digest"`
	// Path is "" for the built-in pack.
	Path string `json:"path,omitempty"`
	// Verified is true if the verification key has confirmed its signature.
	Verified bool `json:"verified"`
	// Checks counts its checks.
	Checks int `json:"checks"`
}

// Tune changes the check with this id. It must not be called during [Engine.Evaluate].
func (e *Engine) Tune(id string, tuning Tuning) error {
	check := e.find(id)
	switch {
	case check == nil:
		return fmt.Errorf("there is no check %q", id)
	case tuning.Severity != "" && tuning.Severity.Rank() == 0:
		return fmt.Errorf("the severity of %s must be low, medium or high", id)
	}
	params, err := check.changeParams(tuning.Params)
	if err != nil {
		return err
	}
	check.Params, check.Disabled = params, check.Disabled || tuning.Disabled
	check.hasOwnParams = check.hasOwnParams || len(tuning.Params) > 0
	if tuning.Severity != "" {
		check.Severity = tuning.Severity
	}
	return nil
}

// changeParams refuses a value of another type, with which a comparison in Rego would quietly go wrong.
func (c *loadedCheck) changeParams(changes map[string]any) (map[string]any, error) {
	if len(changes) == 0 {
		return c.Params, nil
	}
	var changed map[string]any
	document, err := json.Marshal(changes)
	if err == nil {
		err = contract.Decode(document, &changed)
	}
	if err != nil {
		return nil, fmt.Errorf("the parameters of %s are not JSON values: %w", c.ID, err)
	}
	declared := c.declared.Params
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		fallback, isDeclared := declared[name]
		switch {
		case len(declared) == 0 && c.Language == languageWASM: // the ABI does not demand that they be declared
		case !isDeclared:
			return nil, fmt.Errorf("%s has no parameter %q; %s", c.ID, name, nearest.Hint(name, slices.Collect(maps.Keys(declared))))
		case fallback != nil && reflect.TypeOf(fallback) != reflect.TypeOf(changed[name]):
			example, _ := json.Marshal(fallback, json.Deterministic(true))
			return nil, fmt.Errorf("the parameter %q of %s must be of the same type as its default, %.80s", name, c.ID, example)
		}
	}
	return overlay(c.Params, changed), nil
}

// overlay merges objects key by key, so that changing one key of a parameter keeps its others.
func overlay(base, changes map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, base)
	for key, value := range changes {
		inner, wasObject := merged[key].(map[string]any)
		if object, isObject := value.(map[string]any); wasObject && isObject {
			value = overlay(inner, object)
		}
		merged[key] = value
	}
	return merged
}
