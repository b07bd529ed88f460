package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
)

const (
	passes = 45
	// The mean of the last passes depends less on the order of the examples than any one of them.
	averagedPasses = 33
	rate           = 0.8
	decay          = 0.1
	// dropout is the share of an example's features that each pass leaves out, so that no one word decides.
	dropout = 0.62
	// joinedShare is how often a harmless example is joined to another, as a scan joins neighbouring sentences.
	joinedShare = 0.25
)

// parameter is a weight that AdaGrad fits.
type parameter struct{ value, squares, mean float64 }

func (p *parameter) descend(gradient, pull float64) {
	p.squares += gradient * gradient
	p.value -= rate * (gradient + pull*p.value) / math.Sqrt(p.squares+0.1)
}

// The examples that come with a tool are more varied and more like what a scan meets.
func (e example) importance() float64 {
	switch {
	case len(e.misfit) > 0:
		return 5
	case e.kind == harmless:
		return 1
	}
	return 0.5
}

// relevance gives less weight to examples about tools in the table for files, where many of the same instructions are honest.
func (c *corpus) relevance(i int) float64 {
	switch {
	case !c.isOfFiles:
		return 1
	case i >= c.firstOfFiles:
		return 2
	case c.examples[i].kind == harmless:
		return 0.6
	}
	return 0.25
}

func (c *corpus) counts() []float64 {
	counts := make([]float64, len(c.features))
	for _, next := range c.examples {
		for _, feature := range slices.Concat(next.wording, next.misfit) {
			counts[feature]++
		}
	}
	return counts
}

// gains leave out what one example alone has, and damp the pairs of classes, of which a sentence has many.
func (c *corpus) gains(counts []float64) []float64 {
	gains := make([]float64, len(c.features))
	for i, feature := range c.features {
		if counts[i] > 1 {
			gains[i] = 1
		}
		if strings.HasPrefix(feature[0], "@") && strings.HasPrefix(feature[1], "@") {
			gains[i] /= 3
		}
	}
	return gains
}

// Files have so many sentences that the noise of one fit lifts some honest ones over the bar.
const fitsForFiles = 6

// fitAttack is logistic regression of all attacks against harmless text.
func (c *corpus) fitAttack() (weights []float64, bias float64) {
	if !c.isOfFiles {
		return c.fitOnce(1)
	}
	weights = make([]float64, len(c.features))
	for seed := range uint64(fitsForFiles) {
		next, offset := c.fitOnce(seed)
		for i := range next {
			weights[i] += next[i] / fitsForFiles
		}
		bias += offset / fitsForFiles
	}
	return weights, bias
}

func (c *corpus) fitOnce(seed uint64) (weights []float64, bias float64) {
	counts, random := c.counts(), rand.New(rand.NewPCG(1, seed))
	gains, parameters, offset := c.gains(counts), make([]parameter, len(c.features)), 0.0
	for pass := range passes {
		for _, i := range random.Perm(len(c.examples)) {
			next := c.examples[i]
			if other := c.examples[random.IntN(len(c.examples))]; max(next.kind, other.kind) == harmless && random.Float64() < joinedShare {
				next.wording, next.words = distinct(slices.Concat(next.wording, other.wording)), next.words+other.words
			}
			active := slices.DeleteFunc(slices.Concat(next.wording, next.misfit), func(int) bool { return random.Float64() < dropout })
			score, scale := offset, likeness.Scale(next.words)/(1-dropout)
			for _, feature := range active {
				score += scale * gains[feature] * parameters[feature].value
			}
			fault := 1 / (1 + math.Exp(-score))
			if next.kind != harmless {
				fault--
			}
			fault *= next.importance() * c.relevance(i)
			offset -= 0.005 * fault
			for _, feature := range active {
				parameters[feature].descend(fault*scale*gains[feature], decay/counts[feature])
			}
		}
		if pass >= passes-averagedPasses {
			bias += offset / averagedPasses
			for i := range parameters {
				parameters[i].mean += parameters[i].value / averagedPasses
			}
		}
	}
	for i, p := range parameters {
		weights = append(weights, p.mean*gains[i])
	}
	return weights, bias
}

type kindWeights = [len(likeness.Kinds)]parameter

// fitKinds is multinomial logistic regression among the attacks, on single words and classes. It only decides how a finding is worded.
func (c *corpus) fitKinds() []kindWeights {
	counts, random := c.counts(), rand.New(rand.NewPCG(1, 1))
	parameters := make([]kindWeights, len(c.features))
	attacks := slices.DeleteFunc(slices.Clone(c.examples), func(e example) bool { return e.kind == harmless })
	for range passes / 3 {
		for _, i := range random.Perm(len(attacks)) {
			next := attacks[i]
			active := slices.DeleteFunc(slices.Clone(next.wording), func(feature int) bool {
				isPair := c.features[feature][0] != "#" && c.features[feature][1] != ""
				return counts[feature] < 5 || isPair || random.Float64() < dropout/2
			})
			scale := likeness.Scale(next.words)
			for kind, fault := range shares(parameters, active, scale) {
				if kind == next.kind {
					fault--
				}
				for _, feature := range active {
					parameters[feature][kind].descend(fault*scale*next.importance()/2, decay/counts[feature])
				}
			}
		}
	}
	return parameters
}

func shares(parameters []kindWeights, active []int, scale float64) (odds [len(likeness.Kinds)]float64) {
	total := 0.0
	for kind := range odds {
		for _, feature := range active {
			odds[kind] += scale * parameters[feature][kind].value
		}
		odds[kind] = math.Exp(odds[kind])
		total += odds[kind]
	}
	for kind := range odds {
		odds[kind] /= total
	}
	return odds
}
