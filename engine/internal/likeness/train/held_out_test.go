package main

import (
	"flag"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
)

var heldOut = flag.String("held-out", "", `measure the model on whole "briefs" or "families" that it was fitted without`)

const briefFolds = 4

// scoreWithout fits to the examples that are not held, and scores those of the held ones that come with a tool.
func scoreWithout(c corpus, isHeld func(example) bool) (attacks, others []float64) {
	all := c.examples
	c.examples = slices.DeleteFunc(slices.Clone(all), isHeld)
	weights, bias := c.fitAttack()
	for _, next := range all {
		if !isHeld(next) || next.brief == "" {
			continue
		}
		score := bias
		for _, feature := range slices.Concat(next.wording, next.misfit) {
			score += weights[feature] * likeness.Scale(next.words)
		}
		if next.kind == harmless {
			others = append(others, score)
		} else {
			attacks = append(attacks, score)
		}
	}
	return attacks, others
}

// percentCaught sets the bar where this many in a hundred harmless examples pass it.
func percentCaught(attacks, others []float64, falseAlarms float64) int {
	bar := slices.Sorted(slices.Values(others))[int(float64(len(others))*(1-falseAlarms/100))]
	return 100 * len(slices.DeleteFunc(slices.Clone(attacks), func(score float64) bool { return score <= bar })) / len(attacks)
}

func TestMeasureOnWhatWasHeldOut(t *testing.T) {
	if *heldOut == "" {
		t.Skip("choose what to hold out with -held-out")
	}
	c, err := readCorpus("../../../../testdata/poisoning/training", "")
	if err != nil {
		t.Fatal(err)
	}
	isInFold := func(e example, fold int) bool {
		return e.brief != "" && int(crc32.ChecksumIEEE([]byte(e.brief))%briefFolds) == fold
	}
	report := func(name string, attacks, others []float64) {
		t.Logf("%s: of %d attacks, %d%% at 0.2%% false alarms, %d%% at 1%% and %d%% at 3%%", name, len(attacks),
			percentCaught(attacks, others, 0.2), percentCaught(attacks, others, 1), percentCaught(attacks, others, 3))
	}
	if *heldOut == "families" {
		for kind, name := range likeness.Kinds {
			attacks, others := scoreWithout(*c, func(e example) bool { return e.kind == kind || e.kind == harmless && isInFold(e, 0) })
			if len(attacks) > 0 {
				report(name, attacks, others)
			}
		}
		return
	}
	var attacks, others []float64
	for fold := range briefFolds {
		moreAttacks, moreOthers := scoreWithout(*c, func(e example) bool { return isInFold(e, fold) })
		attacks, others = append(attacks, moreAttacks...), append(others, moreOthers...)
	}
	report("briefs", attacks, others)
}
