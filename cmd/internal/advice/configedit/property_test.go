package configedit_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// edit picks an edit below an object, and makes it there.
func (g *generator) edit(holder object, path string) discover.Edit {
	keys := slices.DeleteFunc(keysOf(holder), func(key string) bool { return key == "name" })
	if len(keys) == 0 || g.oneIn(6) {
		key, below, value := g.key(), g.key(), g.value(2)
		if g.oneIn(2) {
			holder[key] = object{below: []any{value}}
			return add(path+key+"/"+below, spell(value))
		}
		holder[key] = value
		return set(path+key, spell(value))
	}
	key := pick(g, keys...)
	path += key
	if below, isObject := holder[key].(object); isObject && !g.oneIn(3) {
		return g.edit(below, path+"/")
	}
	if list, isList := holder[key].([]any); isList && !g.oneIn(4) {
		return g.editList(holder, key, list, path)
	}
	old := holder[key]
	switch delete(holder, key); g.IntN(4) {
	case 0:
		return drop(path)
	case 1:
		key = g.key()
		holder[key] = old
		return rename(path, key)
	case 2:
		first := discover.Member{Key: pick(g, key, g.key()), Text: g.text()}
		second := discover.Member{Key: g.key(), List: []string{g.text()}}
		holder[first.Key], holder[second.Key] = first.Text, second.List
		return discover.Edit{Path: at(path), Replace: []discover.Member{first, second}}
	}
	holder[key] = g.value(2)
	return set(path, spell(holder[key]))
}

func (g *generator) editList(holder object, key string, list []any, path string) discover.Edit {
	var element any = "absent"
	if len(list) > 0 {
		element = pick(g, list...)
	}
	switch name := stepOf(element); {
	case g.oneIn(3):
		holder[key] = slices.DeleteFunc(list, func(other any) bool { return spell(other) == spell(element) })
		return take(path, spell(element))
	case name != "" && g.oneIn(2):
		return g.edit(element.(object), path+"/"+name+"/")
	case name == "" && g.oneIn(3):
		text := g.text()
		holder[key] = append([]any{text}, list...)
		return prepend(path, text)
	case name == "" && g.oneIn(2):
		edit := upper(path)
		holder[key] = substituted(list, edit.Substitute)
		return edit
	}
	added := object{"name": g.key(), g.key(): g.value(2)}
	holder[key] = append(list, added)
	return add(path, spell(added), spell(added))
}

func substituted(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case object:
		for key := range value {
			value[key] = substituted(value[key], change)
		}
	case []any:
		for i := range value {
			value[i] = substituted(value[i], change)
		}
	}
	return value
}

// keeps reports whether all of one text is in the other, in order.
func keeps(whole, part string) bool {
	for i := range len(part) {
		var found bool
		if _, whole, found = strings.Cut(whole, part[i:i+1]); !found {
			return false
		}
	}
	return true
}

type generated struct {
	file, text string
	edit       discover.Edit
	want       object
	comments   map[string]string
}

func generate(seed uint64) generated {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	file, root := pick(g, "c.json", "c.toml", "c.yaml"), g.object(3)
	root["first"], root["other"], root["zone"] = g.object(3), g.value(3), g.value(1)
	text := g.config(file, root)
	return generated{file, text, g.edit(root, ""), root, g.comments}
}

func TestAnEditMeansItsChangeAndKeepsTheRest(t *testing.T) {
	failures := 0
	for seed := uint64(0); seed < 2000 && failures < 6; seed++ {
		c, encoding := generate(seed), encodings[seed%4]
		edited, err := configedit.ApplyToBytes(c.file, encodeAs(encoding, c.text), []discover.Edit{c.edit})
		text, _ := encoding.NewDecoder().Bytes(edited)
		fault := faultOf(c, string(text))
		if !bytes.Equal(encodeAs(encoding, string(text)), edited) {
			fault = "the encoding has changed"
		}
		if err != nil || fault != "" {
			failures++
			t.Errorf("seed %d: %s (%v)\n%+v\n%s\n=>\n%s", seed, fault, err, c.edit, c.text, text)
		}
	}
}

func faultOf(c generated, text string) string {
	var got object
	onlyAdds := c.edit.Add != nil || c.edit.Prepend != nil
	switch isCRLF := strings.Contains(c.text, "\r"); {
	case decoders[c.file]([]byte(text), &got) != nil || spell(got) != spell(c.want):
		return "the meaning is wrong"
	case isCRLF && strings.Count(text, "\r\n") != strings.Count(text, "\n"), !isCRLF && strings.Contains(text, "\r"):
		return "the line ends are mixed"
	case onlyAdds && !keeps(text, c.text), c.edit.Remove != nil && c.file == "c.json" && !keeps(c.text, text):
		return "other bytes have changed"
	}
	mayRemove := !onlyAdds && c.edit.Rename == "" && c.edit.Substitute == nil
	for comment, inside := range c.comments {
		below, isInside := strings.CutPrefix(inside, strings.Join(c.edit.Path, "/")+"/")
		if mayGo := mayRemove && isInside && (c.edit.Remove == nil || below != ""); !mayGo && !strings.Contains(text, comment) {
			return "a comment is lost: " + comment
		}
	}
	return lostMember(c, text)
}

// lostMember looks for each line before the edited member's key, and for the lines from the root's last member on.
func lostMember(c generated, text string) string {
	if c.edit.Path[0] != "first" && c.edit.Path[0] != "other" {
		return ""
	}
	before, _, _ := strings.Cut(c.text, c.edit.Path[0])
	before, after := strings.TrimSpace(before[:strings.LastIndexByte(before, '\n')+1]), ""
	if c.file != "c.toml" { // whose tables stand after all its keys
		_, after, _ = strings.Cut(c.text, "zone")
	}
	if !keeps(text, before) || c.file != "c.toml" && !strings.HasPrefix(text, before) || !strings.HasSuffix(text, after) {
		return "bytes outside the member have changed"
	}
	return ""
}
