package configedit_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var encodings = []encoding.Encoding{
	unicode.UTF8, unicode.UTF8BOM,
	unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM), unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM),
}

func encodeAs(encoding encoding.Encoding, text string) []byte {
	encoded, _ := encoding.NewEncoder().Bytes([]byte(text))
	return encoded
}

// generator makes values, and writes them in the many ways that each format allows.
type generator struct {
	*rand.Rand
	unit  string
	count int
	// comments maps each comment to the path of the innermost value that contains it.
	comments map[string]string
}

func pick[T any](g *generator, all ...T) T { return all[g.IntN(len(all))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) key() string {
	g.count++
	return fmt.Sprint(pick(g, "k", "k", "a.b", "é 😀", "x-"), g.count)
}

func (g *generator) text() string {
	return pick(g, "npx", "", "no", "1", "a, b]", "x # y", "// z", `C:\a "b"`, "it's", "two\nlines\n", "- é😀: {", "--flag")
}

func (g *generator) value(depth int) any {
	switch kind := g.IntN(7); {
	case depth > 0 && kind < 2:
		return g.object(depth - 1)
	case depth > 0 && kind < 4:
		list := []any{}
		for range g.IntN(4) {
			if kind == 2 {
				list = append(list, g.value(depth-1))
			} else {
				named := g.object(depth - 1)
				named["name"], list = g.key(), append(list, named)
			}
		}
		return list
	}
	return pick[any](g, g.text(), g.text(), g.oneIn(2), float64(g.IntN(99)), 1.5)
}

func (g *generator) object(depth int) object {
	made := object{}
	for range g.IntN(4) {
		made[g.key()] = g.value(depth)
	}
	return made
}

func spell(value any) string {
	spelled, _ := json.Marshal(value)
	return string(spelled)
}

func keysOf(value object) []string { return slices.Sorted(maps.Keys(value)) }

func stepOf(element any) string {
	named, _ := element.(object)
	name, _ := named["name"].(string)
	return name
}

func (g *generator) comment(mark, inside string) string {
	if !g.oneIn(3) {
		return ""
	}
	g.count++
	comment := fmt.Sprintf(`%s note %d, "it's ]}`, mark, g.count)
	g.comments[comment] = inside
	return " " + comment
}

// flow writes brackets, on one line or on many.
func (g *generator) flow(file string, value any, path, indent string, mayBreak bool) string {
	mark, colon, marks := "#", ": ", "[]"
	switch file {
	case "c.json":
		mark = "//"
	case "c.toml":
		colon = " = "
	}
	var items []string
	breaks := mayBreak && !g.oneIn(3)
	switch value := value.(type) {
	case object:
		marks, breaks = "{}", breaks && file != "c.toml"
		for _, key := range keysOf(value) {
			items = append(items, spell(key)+colon+g.flow(file, value[key], path+key+"/", indent+g.unit, breaks))
		}
	case []any:
		for _, element := range value {
			items = append(items, g.flow(file, element, path+stepOf(element)+"/", indent+g.unit, breaks))
		}
	case string:
		if file != "c.json" && !strings.ContainsAny(value, "'\n") && g.oneIn(2) {
			return "'" + value + "'"
		}
		return spell(value)
	default:
		return spell(value)
	}
	if !breaks {
		return marks[:1] + strings.Join(items, pick(g, ", ", ",", " , ")) + marks[1:]
	}
	text := marks[:1] + g.comment(mark, path)
	for i, item := range items {
		if text += "\n" + indent + g.unit + item; i+1 < len(items) || g.oneIn(2) {
			text += ","
		}
		text += g.comment(mark, path)
	}
	return text + "\n" + indent + marks[1:]
}

func (g *generator) toml(table object, path, header string) string {
	var pairs, tables string
	for _, key := range keysOf(table) {
		below, isTable := table[key].(object)
		list, _ := table[key].([]any)
		name, inside := header+spell(key), path+key+"/"
		switch {
		case isTable && len(below) > 0 && g.oneIn(3):
			for _, next := range keysOf(below) {
				pairs += spell(key) + "." + spell(next) + " = " + g.flow("c.toml", below[next], inside+next+"/", "", true)
				pairs += g.comment("#", "") + "\n"
			}
		case isTable && !g.oneIn(3):
			body := g.toml(below, inside, name+".")
			if !strings.HasPrefix(body, "\n[") || g.oneIn(2) {
				tables += "\n[" + name + "]" + g.comment("#", "") + "\n"
			}
			tables += body
		case len(list) > 0 && !slices.ContainsFunc(list, func(element any) bool { return stepOf(element) == "" }) && !g.oneIn(3):
			for _, element := range list {
				tables += "\n[[" + name + "]]" + g.comment("#", "") + "\n" + g.toml(element.(object), inside+stepOf(element)+"/", name+".")
			}
		default:
			pairs += spell(key) + " = " + g.flow("c.toml", table[key], inside, "", true) + g.comment("#", "") + "\n"
		}
	}
	return pairs + tables
}

// yaml writes what follows a colon or a dash that stands at an indent.
func (g *generator) yaml(value any, path, indent string, afterDash bool) string {
	members, _ := value.(object)
	list, _ := value.([]any)
	switch {
	case value == "two\nlines\n":
		return " |" + g.comment("#", path) + "\n" + indent + "  two\n" + indent + "  lines\n"
	case value == "npx" || value == "it's":
		return " " + value.(string) + g.comment("#", path) + "\n"
	case len(members)+len(list) == 0 || g.oneIn(4):
		return " " + g.flow("c.yaml", value, path, indent+" ", true) + g.comment("#", path) + "\n"
	case afterDash && g.oneIn(2):
		return " " + strings.TrimLeft(g.yamlItems(members, list, path, indent+"  "), " ")
	case afterDash || list == nil || g.oneIn(2):
		indent += g.unit
	}
	return g.comment("#", path) + "\n" + g.yamlItems(members, list, path, indent)
}

func (g *generator) yamlItems(members object, list []any, path, indent string) (text string) {
	for _, key := range keysOf(members) {
		text += indent + pick(g, key, spell(key)) + ":" + g.yaml(members[key], path+key+"/", indent, false) + pick(g, "", "", "\n")
	}
	for _, element := range list {
		text += indent + "-" + g.yaml(element, path+stepOf(element)+"/", indent, true)
	}
	return text
}

// config writes a whole file, with either kind of line end.
func (g *generator) config(file string, root object) (text string) {
	g.unit, g.comments = pick(g, "  ", "    "), map[string]string{}
	switch file {
	case "c.json":
		g.unit = pick(g, g.unit, "\t")
		text = "/* head */\n" + g.flow(file, root, "", "", true) + "\n"
	case "c.toml":
		text = "# head\n\n" + g.toml(root, "", "")
	default:
		text = "# head\n" + g.yamlItems(root, nil, "", "")
	}
	if g.oneIn(3) && !strings.HasSuffix(text, "lines\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	return strings.ReplaceAll(text, "\n", pick(g, "\n", "\r\n"))
}
