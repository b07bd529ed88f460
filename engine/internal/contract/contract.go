// Package contract holds what Rego and WASM checks have in common: their limits, and the validation of what they say.
package contract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The limits of a third-party check, in bytes.
const (
	MaxMemory = 512 << 20
	MaxOutput = 16 << 20
)

// The errors for those limits.
var (
	ErrTooMuchMemory = fmt.Errorf("it passed the memory limit of %d MiB", MaxMemory>>20)
	ErrTooMuchOutput = fmt.Errorf("it passed the output limit of %d MiB", MaxOutput>>20)
)

const longestMetadata = 8 << 10

// Declared is a check as its code declares it.
type Declared struct {
	sdk.Check
	File string
	// Key names what must be run for this check. Checks that share a key are run together.
	Key string
	// Derived is true for a Conftest rule, whose id comes from its name.
	Derived bool
	// ReadsOnlyConfig is true if it can tell nothing more of a server that was measured than of one that was not.
	ReadsOnlyConfig bool
}

var (
	dimensions = []string{"context_efficiency", "selection_robustness", "surface_redundancy", "schema_hygiene", "description_quality"}
	layers     = []string{"footprint", "scoping", "security", "name"}
	traits     = []string{sdk.TraitNeverWithholds, sdk.TraitNotGraded, sdk.TraitMarksGap, sdk.TraitAdvisesMerge}
	cures      = []string{sdk.CureHideTool, sdk.CureTurnOffServer, sdk.CurePinVersion, sdk.CureAskFirst, sdk.CureReferToSecret}
	bands      = []string{"", "green", "yellow", "orange", "red"}
)

var checkID = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)

const longestID = 128

// ValidateCheck rejects a check that could not be reported, and fills in a missing title.
func ValidateCheck(check *sdk.Check) error {
	switch {
	case check.ID == "":
		return errors.New("the id is missing; give the check one such as ACME01")
	case !checkID.MatchString(check.ID) || len(check.ID) > longestID:
		return fmt.Errorf("the id %.40q is not valid; start it with a letter, and use letters, digits, _ . and -", check.ID)
	case check.Severity.Rank() == 0:
		return fmt.Errorf("the severity of %s is %.40q; it must be low, medium or high", check.ID, check.Severity)
	case check.Dimension != "" && !slices.Contains(dimensions, check.Dimension):
		return fmt.Errorf("the dimension of %s is %.40q; use one of %s", check.ID, check.Dimension, strings.Join(dimensions, ", "))
	case check.Layer != "" && !slices.Contains(layers, check.Layer):
		return fmt.Errorf("the layer of %s is %.40q; use one of %s", check.ID, check.Layer, strings.Join(layers, ", "))
	case slices.ContainsFunc(check.Traits, func(trait string) bool { return !slices.Contains(traits, trait) }):
		return fmt.Errorf("%s has an unknown trait; use those among %s", check.ID, strings.Join(traits, ", "))
	case check.Cure != "" && !slices.Contains(cures, check.Cure):
		return fmt.Errorf("the cure of %s is %.40q; use one of %s", check.ID, check.Cure, strings.Join(cures, ", "))
	case len(check.Title)+len(check.Description)+len(check.Remedy)+len(check.NextStep) > longestMetadata:
		return fmt.Errorf("the title, description and remedy of %s pass the limit of %d KiB; shorten them", check.ID, longestMetadata>>10)
	}
	check.Title = cmp.Or(check.Title, check.ID)
	return nil
}

// FindingKeys are those that a check may set.
var FindingKeys = []string{"summary", "server", "artifact", "tool", "detail", "remedy", "pointer", "evidence", "points", "band"}

// ParseFinding reads one finding as a check reported it.
func ParseFinding(reported sdk.RawJSON) (sdk.Finding, error) {
	var finding sdk.Finding
	if !bytes.HasPrefix(reported, []byte("{")) {
		return finding, errors.New(`a finding is not an object; write {"server": ..., "summary": ...}`)
	}
	err := json.Unmarshal(reported, &finding, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	if unknown, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(err, json.ErrUnknownName) {
		key := unknown.JSONPointer.LastToken()
		return finding, fmt.Errorf("a finding has the unknown key %.80q; %s", key, nearest.Hint(key, FindingKeys))
	}
	if err != nil {
		return finding, fmt.Errorf("a finding's %w", describe(err))
	}
	if finding.Artifact != "" && finding.Server+finding.Tool != "" {
		return finding, errors.New(`a finding names an "artifact" beside a "server" or "tool"; name one subject`)
	}
	if strings.TrimSpace(finding.Summary) == "" {
		return finding, errors.New(`a finding has no "summary"; say in it what is wrong`)
	}
	if finding.Points < 0 || !slices.Contains(bands, finding.Band) {
		return finding, errors.New(`a finding's "points" cannot be below 0, and its "band" must be green, yellow, orange or red`)
	}
	return finding, nil
}

var kindNames = map[reflect.Kind]string{
	reflect.String: "text", reflect.Slice: "a list", reflect.Map: "an object", reflect.Struct: "an object", reflect.Int: "a whole number",
	reflect.Float64: "a number",
}

var jsonKindNames = map[jsontext.Kind]string{'"': "string", '0': "number", 't': "bool", 'f': "bool", '[': "array", '{': "object"}

// exactNumbers keeps a number of any size as it is spelled.
var exactNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, value *any) error {
	if decoder.PeekKind() == '0' {
		*value = jsontext.Value(nil)
	}
	return errors.ErrUnsupported
}))

// Decode unmarshals one value. It keeps numbers exact, and starts a type error with the field's name.
func Decode(data []byte, into any) error {
	lenient := json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return describe(json.Unmarshal(data, into, exactNumbers, lenient))
}

func describe(err error) error {
	mistyped, ok := errors.AsType[*json.SemanticError](err)
	if !ok || mistyped.GoType == nil {
		return err
	}
	field := strings.Join(slices.Collect(mistyped.JSONPointer.Tokens()), ".")
	wanted, given := kindNames[mistyped.GoType.Kind()], jsonKindNames[mistyped.JSONKind]
	return fmt.Errorf("%s must be %s, not %s", cmp.Or(field, "the value"), wanted, given)
}
