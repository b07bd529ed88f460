package main

import (
	"bytes"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/policies"
)

func TestTheTableIsFromTodaysExamples(t *testing.T) {
	examples, err := readCorpus("../../../../testdata/poisoning/training")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.HasPrefix(policies.Likeness, []byte(header(examples.digest()))) {
		t.Error("the examples, the phrases or the vocabulary have changed; run go generate ./engine/...")
	}
}
