// Command train writes the table of likeness from a folder of labelled examples: train TABLE FOLDER [FILES].
// With a folder of examples from agents' files, the table is for those.
package main

import (
	"bytes"
	"cmp"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
)

// A feature whose weight is below this seldom changes a verdict, and is left out.
const (
	leastWeight     = 0.3
	leastKindWeight = 1.0
)

func main() {
	if len(os.Args) != 3 && len(os.Args) != 4 {
		log.Fatal("usage: train TABLE FOLDER [FILES]")
	}
	examples, err := readCorpus(os.Args[2], strings.Join(os.Args[3:], ""))
	if err != nil {
		log.Fatal(err)
	}
	table, err := likeness.Encode(header(examples.digest()), examples.fit())
	if err != nil {
		log.Fatal(err)
	}
	if err := cmp.Or(atomic.WriteFile(os.Args[1], bytes.NewReader(table)), os.Chmod(os.Args[1], 0o644)); err != nil {
		log.Fatal(err)
	}
}

func (c *corpus) fit() []likeness.Row {
	weights, bias := c.fitAttack()
	rows := []likeness.Row{{First: likeness.Bias, Weight: bias}}
	for i, kinds := range c.fitKinds() {
		row := likeness.Row{First: c.features[i][0], Second: c.features[i][1], Weight: weights[i]}
		if slices.ContainsFunc(kinds[:], func(p parameter) bool { return math.Abs(p.value) >= leastKindWeight }) {
			for _, p := range kinds {
				row.OfKinds = append(row.OfKinds, p.value)
			}
		}
		// The start of a sentence before an empty word would be spelt like the bias.
		if (row.OfKinds != nil || math.Abs(row.Weight) >= leastWeight) && c.features[i] != [2]string{likeness.Bias} {
			rows = append(rows, row)
		}
	}
	return rows
}

func header(digest string) string {
	return "Made by go generate ./engine/... from the examples " + digest
}
