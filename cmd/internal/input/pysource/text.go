package pysource

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// textBuilder joins values as str() prints them, with a label in braces for each that is unknown.
type textBuilder struct {
	reader  *reader
	text    strings.Builder
	partial bool
}

func (b *textBuilder) add(v value, label string) {
	text, whole, ok := textOf(v)
	if !ok {
		text, whole = b.reader.repr(v)
	}
	if !ok && !whole {
		text = "{" + label + "}"
	}
	b.reader.spendOn(text)
	b.text.WriteString(text)
	b.partial = b.partial || !whole
}

func (b *textBuilder) value() value { return asText(b.text.String(), !b.partial) }

// repr covers the values whose form is simple: scalars, plain strings and lists of them.
func (r *reader) repr(v value) (text string, ok bool) {
	r.enter()
	defer r.leave()
	r.spendOn(v)
	switch v := v.(type) {
	case none:
		return "None", true
	case bool:
		return titleCase(strconv.FormatBool(v)), true
	case int64:
		return strconv.FormatInt(v, 10), true
	case float64:
		return formatFloat(v), !math.IsNaN(v) && !math.IsInf(v, 0)
	case string:
		return "'" + v + "'", !strings.ContainsFunc(v, func(c rune) bool { return c == '\'' || c == '\\' || !unicode.IsPrint(c) })
	case *list:
		parts := make([]string, len(v.items))
		for i, item := range v.items {
			if parts[i], ok = r.repr(item); !ok {
				return "", false
			}
		}
		text = "[" + strings.Join(parts, ", ") + "]"
		r.spendOn(text)
		return text, !v.open && !v.set && !v.tuple
	}
	return "", false
}

func formatFloat(number float64) string {
	if size := math.Abs(number); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}
	if number == math.Trunc(number) {
		return strconv.FormatFloat(number, 'f', 1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// printed is what str() sees: the member of an enum shows its name, unless the enum is a StrEnum or an IntEnum.
func printed(v value) value {
	if member, ok := v.(*instance); ok && member.member != "" && !member.class.derives("enum.StrEnum", "enum.IntEnum") {
		return member.class.name + "." + member.member
	}
	return plain(v)
}

func (r *reader) interpolate(f *frame, e *syntax.String) value {
	if len(e.Parts) == 1 {
		return e.Parts[0].Text
	}
	out := &textBuilder{reader: r}
	for _, part := range e.Parts {
		if part.Value == nil {
			out.add(part.Text, "")
			continue
		}
		v := r.eval(f, part.Value)
		if part.Conversion == "r" || part.Conversion == "a" {
			text, ok := r.repr(v)
			v = unless(!ok, text)
		}
		out.add(unless(part.HasFormat, printed(v)), part.Text)
	}
	return out.value()
}

var (
	braceFields   = lazyregexp.New(`\{\{|\}\}|\{[^{}]*\}`)
	percentFields = lazyregexp.New(`%(\(\w+\))?[-#0-9. +]*[a-zA-Z%]`)
)

// fill replaces each field of a template with what lookUp gives for it.
func (r *reader) fill(template value, fields *regexp.Regexp, lookUp func(field string) value) value {
	text, whole, _ := textOf(template)
	r.spend(len(text) / 4)
	out, done := &textBuilder{reader: r, partial: !whole}, 0
	for _, span := range fields.FindAllStringIndex(text, -1) {
		out.add(text[done:span[0]], "")
		out.add(printed(lookUp(text[span[0]:span[1]])), strings.Trim(text[span[0]:span[1]], "{}"))
		done = span[1]
	}
	out.add(text[done:], "")
	return out.value()
}

func (r *reader) format(template value, args arguments) value {
	next := -1
	return r.fill(template, braceFields(), func(field string) value {
		if field == "{{" || field == "}}" {
			return field[:1]
		}
		name := field[1 : len(field)-1]
		if name == "" || name[0] == ':' || name[0] == '!' {
			next++
			return unless(name != "", args.at(next))
		}
		if index, err := strconv.Atoi(name); err == nil {
			return args.at(index)
		}
		return args.keywords.get(name)
	})
}

func (r *reader) percent(template, operand value) value {
	args, next := positional(operand), -1
	if tuple, ok := operand.(*list); ok && tuple.tuple && !tuple.open {
		args = positional(tuple.items...)
	}
	return r.fill(template, percentFields(), func(field string) value {
		if field == "%%" {
			return "%"
		}
		next++
		v, verb := args.at(next), field[1:]
		if name, rest, named := strings.Cut(verb, ")"); named {
			v, verb = r.call(r.attribute(operand, "get"), positional(name[1:])), rest
		}
		return unless(verb != "s" && (verb != "d" || !is[int64](v)), v)
	})
}

func titleCase(text string) string {
	inWord := false
	return strings.Map(func(c rune) rune {
		follows := inWord
		if inWord = unicode.IsUpper(c) || unicode.IsLower(c); follows {
			return unicode.ToLower(c)
		}
		return unicode.ToTitle(c)
	}, text)
}
