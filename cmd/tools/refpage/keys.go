package refpage

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// Keys adds the keys of a TOML file, given the struct that it is read into, filled with the defaults.
// The struct must be declared in the package under test.
//
// A field's comment is its meaning. A line of it that starts with "Type: " or "Default: " replaces what reflection would say.
func (p *Page) Keys(t *testing.T, defaults any) {
	t.Helper()
	value := reflect.Indirect(reflect.ValueOf(defaults))
	keys := keyWriter{p, t, declaredStructs(t)}
	keys.table("", value, keys.structs[value.Type().Name()])
}

type keyWriter struct {
	page    *Page
	t       *testing.T
	structs map[string]*ast.StructType
}

func declaredStructs(t *testing.T) map[string]*ast.StructType {
	structs := map[string]*ast.StructType{}
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, isType := node.(*ast.TypeSpec); isType {
				structs[spec.Name.Name], _ = spec.Type.(*ast.StructType)
			}
		}
	}
	return structs
}

// table writes the plain keys of a table, and then a section for each table within it.
func (w keyWriter) table(prefix string, value reflect.Value, declared *ast.StructType) {
	var rows [][]string
	var sections []func()
	for _, written := range declared.Fields.List {
		field, _ := value.Type().FieldByName(written.Names[0].Name)
		key, member := field.Tag.Get("toml"), value.FieldByIndex(field.Index)
		if key == "" || key == "-" {
			continue
		}
		meaning, kind, byDefault := readComment(written.Doc.Text())
		if meaning == "" {
			w.t.Errorf("the key %s%s needs a comment on its field %s", prefix, key, field.Name)
		}
		inner, path, heading := tableIn(member, prefix+key)
		if !inner.IsValid() {
			rows = append(rows, []string{Code(key), cmp.Or(kind, typeName(field.Type)), cmp.Or(byDefault, spell(member)), meaning})
			continue
		}
		sections = append(sections, func() {
			w.page.Add("## " + Code(heading))
			w.page.Add(meaning)
			unnamed, _ := written.Type.(*ast.StructType)
			w.table(path+".", inner, cmp.Or(unnamed, w.structs[inner.Type().Name()]))
		})
	}
	w.page.Table([]string{"key", "type", "default", "meaning"}, rows)
	for _, write := range sections {
		write()
	}
}

func readComment(comment string) (meaning, kind, byDefault string) {
	for line := range strings.SplitSeq(comment, "\n") {
		if rest, found := strings.CutPrefix(line, "Type: "); found {
			kind = rest
		} else if rest, found := strings.CutPrefix(line, "Default: "); found {
			byDefault = rest
		} else {
			meaning += " " + line
		}
	}
	return strings.TrimSpace(meaning), kind, byDefault
}

// tableIn returns the struct that a value is or holds, if any. The first element of a list has the defaults of all.
func tableIn(value reflect.Value, key string) (table reflect.Value, path, heading string) {
	table, path, heading = value, key, "["+key+"]"
	switch kind := value.Kind(); {
	case kind == reflect.Slice && value.Len() > 0:
		table, heading = value.Index(0), "["+heading+"]"
	case kind == reflect.Slice:
		table, heading = reflect.Zero(value.Type().Elem()), "["+heading+"]"
	case kind == reflect.Map:
		table, path, heading = reflect.Zero(value.Type().Elem()), key+".ID", "["+key+".ID]"
	}
	if table.Kind() == reflect.Pointer && table.IsNil() {
		table = reflect.New(table.Type().Elem())
	}
	if table = reflect.Indirect(table); table.Kind() != reflect.Struct {
		return reflect.Value{}, "", ""
	}
	return table, path, heading
}

func typeName(goType reflect.Type) string {
	switch kind := goType.Kind(); {
	case goType.Name() == "Seconds":
		return "seconds"
	case kind == reflect.Pointer:
		return typeName(goType.Elem())
	case kind == reflect.Slice:
		return "list of " + typeName(goType.Elem()) + "s"
	default:
		return map[reflect.Kind]string{
			reflect.String: "text", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer",
			reflect.Float64: "number", reflect.Map: "table",
		}[kind]
	}
}

// spell writes a default as TOML, or "" if there is none.
func spell(value reflect.Value) string {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Bool, reflect.Int, reflect.Int64, reflect.Float64:
		return Code(fmt.Sprint(value))
	case reflect.String, reflect.Slice:
		if value.Len() > 0 {
			return Code(strings.ReplaceAll(fmt.Sprintf("%q", value), `" "`, `", "`))
		}
	}
	return ""
}
