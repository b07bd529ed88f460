// Command train writes the table of likeness from a folder of labelled examples: train TABLE FOLDER.
package main

import (
	"bytes"
	"cmp"
	"fmt"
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
	if len(os.Args) != 3 {
		log.Fatal("usage: train TABLE FOLDER")
	}
	examples, err := readCorpus(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	if err := cmp.Or(atomic.WriteFile(os.Args[1], encode(examples)), os.Chmod(os.Args[1], 0o644)); err != nil {
		log.Fatal(err)
	}
}

func encode(c *corpus) *bytes.Buffer {
	weights, bias := c.fitAttack()
	rows := []string{likeness.Bias + tenths(bias)}
	for i, kinds := range c.fitKinds() {
		row := c.features[i] + tenths(weights[i])
		tellsKind := slices.ContainsFunc(kinds[:], func(p parameter) bool { return math.Abs(p.value) >= leastKindWeight })
		if tellsKind {
			for _, p := range kinds {
				row += tenths(p.value)
			}
		}
		// The start of a sentence before an empty word would be spelt like the bias.
		if (tellsKind || math.Abs(weights[i]) >= leastWeight) && c.features[i] != likeness.Bias {
			rows = append(rows, row)
		}
	}
	slices.Sort(rows)
	return bytes.NewBufferString(header(c.digest()) + strings.Join(rows, "\n") + "\n")
}

func tenths(weight float64) string { return fmt.Sprintf("\t%d", int(math.Round(10*weight))) }

func header(digest string) string {
	return fmt.Sprintf("# Made by go generate ./engine/... from examples %s. Weights in tenths: attack %s\n", digest, strings.Join(likeness.Kinds[:], " "))
}
