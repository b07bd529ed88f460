package main

import (
	"bytes"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/policies"
)

func TestTheTablesAreFromTodaysExamples(t *testing.T) {
	for ofFiles, table := range map[string][]byte{"": policies.Likeness, "../../../../testdata/poisoning/files": policies.LikenessOfFiles} {
		examples, err := readCorpus("../../../../testdata/poisoning/training", ofFiles)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.HasPrefix(table, []byte(header(examples.digest()))) {
			t.Error("the examples, the phrases or the vocabulary have changed; run go generate ./engine/...")
		}
	}
}
