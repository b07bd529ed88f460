package settings

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// checkValues reports a value of the wrong type, and an empty severity, which the decoder would treat as unset.
func checkValues(text []byte) error {
	var written map[string]any
	_ = toml.Unmarshal(text, &written) // the decoder of the file reports bad syntax
	return checkValue("", written, reflect.TypeFor[file]())
}

func checkValue(key string, value any, wanted reflect.Type) error {
	if wanted.Kind() == reflect.Pointer {
		wanted = wanted.Elem()
	}
	if wanted.Kind() == reflect.Interface {
		return nil
	}
	if kindOf(reflect.TypeOf(value)) != kindOf(wanted) {
		return fmt.Errorf("%.80s has the wrong type; it must be %s", key, describeType(key, wanted))
	}
	switch value := value.(type) {
	case string:
		if value == "" && wanted == reflect.TypeFor[sdk.Severity]() {
			return fmt.Errorf("%.80s is empty; it must be low, medium or high", key)
		}
	case []any:
		for _, element := range value {
			if kindOf(reflect.TypeOf(element)) != kindOf(wanted.Elem()) {
				return checkValue(key, false, wanted)
			}
			if err := checkValue(key, element, wanted.Elem()); err != nil {
				return err
			}
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if err := checkValue(strings.TrimPrefix(key+"."+name, "."), value[name], memberType(wanted, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func kindOf(t reflect.Type) reflect.Kind {
	switch kind := t.Kind(); {
	case kind == reflect.Int64:
		return reflect.Int
	case kind == reflect.Struct && t.PkgPath() == reflect.TypeFor[file]().PkgPath(): // and not a date
		return reflect.Map
	default:
		return kind
	}
}

func memberType(table reflect.Type, name string) reflect.Type {
	if table.Kind() == reflect.Map {
		return table.Elem()
	}
	for field := range table.Fields() {
		if strings.EqualFold(field.Tag.Get("toml"), name) {
			return field.Type
		}
	}
	return reflect.TypeFor[any]()
}

func describeType(key string, wanted reflect.Type) string {
	if wanted == reflect.TypeFor[[]waiverFields]() {
		return "a list of tables, each under [[waiver]]"
	}
	return map[reflect.Kind]string{
		reflect.Int:    "a whole number without quotes, such as 20000",
		reflect.Bool:   "true or false, without quotes",
		reflect.String: "a text in quotes",
		reflect.Slice:  `a list of texts, such as ["one", "two"]`,
		reflect.Map:    fmt.Sprintf("a table, under [%.80s]", key),
	}[kindOf(wanted)]
}
