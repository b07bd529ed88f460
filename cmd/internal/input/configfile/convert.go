package configfile

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

const maxDepth = 128

// converter writes a TOML or YAML file as JSON, so that one reader serves every format.
type converter struct{ File }

// mark says that what is written next stands on this line of the file.
func (c *converter) mark(line int) {
	c.lineStarts, c.lines = append(c.lineStarts, len(c.Data)), append(c.lines, line)
}

func (c *converter) write(text string) { c.Data = append(c.Data, text...) }

// quote replaces invalid UTF-8, which is all that AppendQuote complains of.
func (c *converter) quote(text string) { c.Data, _ = jsontext.AppendQuote(c.Data, text) }

// sequence writes count items between a pair of brackets.
func (c *converter) sequence(brackets string, count int, item func(i int) error) error {
	c.write(brackets[:1])
	for i := range count {
		if i > 0 {
			c.write(",")
		}
		if err := item(i); err != nil {
			return err
		}
	}
	c.write(brackets[1:])
	return nil
}

func (c *converter) key(name string, line int) {
	c.mark(line)
	c.quote(name)
	c.write(":")
}

func (c *converter) tooDeep(line int) error {
	fault := fmt.Errorf("values are nested deeper than the limit of %d levels; flatten them", maxDepth)
	return &textfile.Error{Path: c.Path, Line: line, Err: fault}
}
