package regoplan

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomValue(random *rand.Rand, of kind, depth int) value {
	if depth == 0 {
		of %= arrayKind
	}
	var items []value
	if of >= arrayKind {
		usual := kind(random.IntN(len(kindNames)))
		for range random.IntN(4) {
			items = append(items, randomValue(random, oneOf(random, usual, usual, usual, kind(random.IntN(len(kindNames)))), depth-1))
		}
	}
	switch of {
	case booleanKind:
		return random.IntN(2) == 0
	case numberKind:
		return fromSpelling(oneOf(random, "0", "1", "2", "3", "-1", "0.5", "2.50", "1e21", "2147483647", "9007199254740992",
			"9007199254740993", "9223372036854775807", "9223372036854775808", "0.1", "0.10000000000000000001"))
	case stringKind:
		return oneOf(random, "", "a", "b", "ab", " É\n", "%d", "%s %v", "%q", "%03d%%")
	case arrayKind:
		return newArray(items)
	case setKind:
		return newSet(items)
	case objectKind:
		var members []member
		for _, item := range items {
			members = append(members, member{oneOf[value](random, "a", "b", "", 1), item})
		}
		return newObject(members, last)
	}
	return null{}
}

func TestEachShortcutAgreesWithOPA(t *testing.T) {
	for name, shortcut := range shortcuts {
		random, taken := rand.New(rand.NewPCG(1, 2)), 0
		lastTaken := make([]value, ast.BuiltinMap[name].Decl.Arity())
		for tried := 0; tried < 50_000 && taken < 500; tried++ {
			args := make([]value, len(lastTaken))
			for i := range args {
				args[i] = randomValue(random, oneOf(random, kindOf(lastTaken[i]), kind(random.IntN(len(kindNames)))), 3)
			}
			before := appendJSON(nil, &array{args})
			got := shortcut(args)
			if got == nil {
				continue
			}
			lastTaken, taken = args, taken+1
			want, err := callOPA(t.Context(), topdown.GetBuiltin(name), args)
			if err != nil || want == nil || toOPA(got).String() != toOPA(want).String() || !equal(got, want) {
				t.Fatalf("%s%s is %s, and in OPA %s, %v", name, before, appendJSON(nil, got), appendJSON(nil, want), err)
			}
			if after := appendJSON(nil, &array{args}); !bytes.Equal(after, before) {
				t.Fatalf("%s has changed %s to %s", name, before, after)
			}
		}
		if taken < 50 {
			t.Errorf("%s took only %d cases", name, taken)
		}
	}
}

// fill leaves about a third of the parts empty.
func fill(random *rand.Rand, v reflect.Value, depth int) {
	if depth == 0 || random.IntN(3) == 0 && v.Kind() != reflect.Struct {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(oneOf(random, "a", "é\n", "\xff\xfe<"))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(oneOf[int64](random, -1, 1000))
	case reflect.Float64:
		v.SetFloat(oneOf(random, 2, -0.1, 1e-7, 1e21))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(random, v.Elem(), depth-1)
	case reflect.Struct:
		for _, content := range v.Fields() {
			if content.CanSet() {
				fill(random, content, depth)
			}
		}
	case reflect.Map:
		item := reflect.New(v.Type().Elem()).Elem()
		fill(random, item, depth-1)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), item)
	case reflect.Slice:
		if v.Type() == reflect.TypeFor[sdk.RawJSON]() {
			v.SetBytes([]byte(oneOf(random, `{}`, ` { } `, `null`, `[]`, `{"b": [1.0, {"c": "\u00e9"}], "a": 1, "a" : { "d":null }}`)))
			return
		}
		length := random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fill(random, v.Index(i), depth-1)
		}
	}
}

func TestAnInventoryReadsAsItsJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var inventory sdk.Inventory
		fill(random, reflect.ValueOf(&inventory).Elem(), 7)
		document, err := json.Marshal(&inventory, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		if err != nil {
			t.Fatal(err)
		}
		sameIn(t, "input", fromGo(reflect.ValueOf(&inventory), inventoryLayout()), parse(document, allLevels))
	}
}

func sameIn(t *testing.T, path string, got, want value) {
	t.Helper()
	if got == nil || kindOf(got) != kindOf(want) || count(got) != count(want) || kindOf(want) < arrayKind && got != want {
		t.Fatalf("%s is %.300s, and in the JSON %.300s", path, appendJSON(nil, got), appendJSON(nil, want))
	}
	until(want, func(key, item value) bool {
		sameIn(t, path+"."+string(appendJSON(nil, key)), get(got, key), item)
		return false
	})
}
