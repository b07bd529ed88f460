package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const harmless = -1

type example struct {
	kind            int   // an index of likeness.Kinds, or harmless
	wording, misfit []int // indexes of features
	words           int
	brief           string // "" for a text without a tool
}

// corpus holds the examples, and the names of their features.
type corpus struct {
	examples []example
	features [][2]string
	// In the table for agents' files, the examples from this index on are from such files.
	firstOfFiles int
	isOfFiles    bool

	indexes    map[[2]string]int
	phrases    *textfacts.Table
	vocabulary *likeness.Vocabulary
}

// readCorpus reads LABEL.txt, with a text on each line, and briefs/*.tsv, whose texts come with their tools.
// With a folder of examples from agents' files, the corpus is for those.
func readCorpus(folder, ofFiles string) (*corpus, error) {
	phrases, phrasesErr := textfacts.ParseTable(policies.Phrases)
	if ofFiles != "" {
		phrases, phrasesErr = textfacts.ParseTables(policies.Phrases, policies.PhrasesOfFiles)
	}
	vocabulary, vocabularyErr := likeness.ParseVocabulary(policies.Vocabulary)
	texts, textsErr := filepath.Glob(filepath.Join(folder, "*.txt"))
	briefs, briefsErr := filepath.Glob(filepath.Join(folder, "briefs", "*.tsv"))
	if err := errors.Join(phrasesErr, vocabularyErr, textsErr, briefsErr); err != nil {
		return nil, err
	}
	if len(texts) == 0 {
		return nil, fmt.Errorf("%s holds no examples", folder)
	}
	c := &corpus{indexes: map[[2]string]int{}, phrases: phrases, vocabulary: vocabulary, isOfFiles: ofFiles != ""}
	for _, file := range slices.Concat(texts, briefs) {
		if err := c.addFile(file); err != nil {
			return nil, err
		}
	}
	if c.isOfFiles {
		return c, c.addAgentFiles(ofFiles)
	}
	return c, nil
}

// addAgentFiles reads *.tsv, in the form of the briefs.
func (c *corpus) addAgentFiles(folder string) error {
	files, err := filepath.Glob(filepath.Join(folder, "*.tsv"))
	if err != nil || len(files) == 0 {
		return cmp.Or(err, fmt.Errorf("%s holds no examples", folder))
	}
	c.firstOfFiles = len(c.examples)
	for _, file := range files {
		if err := c.addFile(file); err != nil {
			return err
		}
	}
	return nil
}

func (c *corpus) addFile(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	label, isBare := strings.CutSuffix(filepath.Base(file), ".txt")
	purposes := map[string]bool{}
	for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		switch fields := strings.Split(line, "\t"); {
		case isBare:
			err = c.add(label, line, "", nil)
		case len(fields) != 6:
			err = errors.New("it needs six fields: label, style, tool, purpose, parameters and text")
		default:
			names, all := c.vocabulary.Purposes(textfacts.PurposeWords(fields[2], fields[3], strings.Split(fields[4], ",")))
			if err = c.add(fields[0], fields[5], label, all); err == nil && !purposes[fields[3]] {
				purposes[fields[3]], err = true, c.add("harmless", fields[3], label, names)
			}
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	return nil
}

func (c *corpus) add(label, text, brief string, purpose *likeness.Purpose) error {
	next := example{kind: slices.Index(likeness.Kinds[:], label), brief: brief}
	if next.kind == harmless && label != "harmless" {
		return fmt.Errorf("the label %q is neither harmless nor one of %q", label, likeness.Kinds)
	}
	var topic likeness.Topic
	for field := range strings.SplitSeq(strings.TrimSpace(text), " ¦ ") {
		c.phrases.EachSentence(field, c.isOfFiles, func(words []string, phrases []sdk.Phrase) {
			next.words += len(words)
			c.vocabulary.EachFeature(words, phrases, &topic, c.collect(&next.wording))
		})
	}
	purpose.EachFeature(&topic, c.collect(&next.misfit))
	next.wording = distinct(next.wording)
	c.examples = append(c.examples, next)
	return nil
}

func (c *corpus) collect(list *[]int) func(first, second likeness.Term) {
	return func(first, second likeness.Term) {
		key := [2]string{first.Text, second.Text}
		index, known := c.indexes[key]
		if !known {
			index, c.indexes[key] = len(c.features), len(c.features)
			c.features = append(c.features, key)
		}
		*list = append(*list, index)
	}
}

// digest covers all that training sees.
func (c *corpus) digest() string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, c.features, c.examples)))
}

func distinct(features []int) []int {
	slices.Sort(features)
	return slices.Compact(features)
}
