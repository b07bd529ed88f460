package script

import (
	"reflect"
	"testing"
)

func TestEveryPatternOfTheTableCompiles(t *testing.T) {
	compiled := 0
	var visit func(value reflect.Value)
	visit = func(value reflect.Value) {
		switch {
		case !value.CanInterface():
		case value.Type() == reflect.TypeFor[pattern]():
			if p := value.Interface().(pattern); p.lazy != nil {
				p.lazy() // it panics on a bad one
				compiled++
			}
		case value.Kind() == reflect.Struct:
			for _, field := range value.Fields() {
				visit(field)
			}
		case value.Kind() == reflect.Slice || value.Kind() == reflect.Map:
			for _, item := range value.Seq2() {
				visit(item)
			}
		}
	}
	if visit(reflect.ValueOf(*known())); compiled < 15 {
		t.Errorf("only %d patterns were found", compiled)
	}
}
