package configfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

func readTOML(path string) (*File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	var table map[string]any
	if err := toml.Unmarshal(text, &table); err != nil {
		// The parser's own message may quote a value.
		cause := errors.New("invalid TOML: check the quotes and brackets here, and that no key or table is defined twice")
		fault := &textfile.Error{Path: path, Err: cause}
		if strings.Contains(err.Error(), "nested more than") {
			fault.Err = errors.New("its lists or tables are nested deeper than the limit of 10000 levels; flatten them")
		}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, fault.Column = placed.Position()
		}
		return nil, HintAtUnseen(fault, text)
	}
	c := &converter{File{Path: path}}
	c.mark(1)
	if err := c.toml(table, locateKeys(text), 0); err != nil {
		return nil, err
	}
	return &c.File, nil
}

// keyPlace is where a key first appears, which the decoder does not tell.
type keyPlace struct {
	offset, line int
	below        map[string]*keyPlace
}

func locateKeys(text []byte) *keyPlace {
	starts := lineStarts(text)
	var follow func(place *keyPlace, expression *unstable.Node) *keyPlace
	follow = func(place *keyPlace, expression *unstable.Node) *keyPlace {
		for keys := expression.Key(); keys.Next(); {
			name, offset := string(keys.Node().Data), int(keys.Node().Raw.Offset)
			if place.below[name] == nil {
				place.below[name] = &keyPlace{offset, sort.SearchInts(starts, offset+1), map[string]*keyPlace{}}
			}
			place = place.below[name]
		}
		if expression.Kind == unstable.KeyValue && expression.Value().Kind == unstable.InlineTable {
			for members := expression.Value().Children(); members.Next(); {
				follow(place, members.Node())
			}
		}
		return place
	}
	root := &keyPlace{line: 1, below: map[string]*keyPlace{}}
	var parser unstable.Parser
	parser.Reset(text)
	for table := root; parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			follow(table, expression)
		} else {
			table = follow(root, expression)
		}
	}
	return root
}

func (c *converter) toml(value any, place *keyPlace, depth int) error {
	if depth > maxDepth {
		return c.tooDeep(place.line)
	}
	switch value := value.(type) {
	case map[string]any:
		placeOf := func(key string) *keyPlace { return cmp.Or(place.below[key], place) }
		keys := slices.Sorted(maps.Keys(value))
		slices.SortStableFunc(keys, func(a, b string) int { return placeOf(a).offset - placeOf(b).offset })
		return c.sequence("{}", len(keys), func(i int) error {
			c.key(keys[i], placeOf(keys[i]).line)
			return c.toml(value[keys[i]], placeOf(keys[i]), depth+1)
		})
	case []any:
		return c.sequence("[]", len(value), func(i int) error { return c.toml(value[i], place, depth+1) })
	case bool:
		c.write(strconv.FormatBool(value))
	default:
		c.quote(fmt.Sprint(value))
	}
	return nil
}
