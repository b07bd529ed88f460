package embed

import (
	"context"
	"fmt"
	"math"

	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
)

// bert is a BERT encoder with mean pooling. A matrix is a flat slice with one row for each token.
type bert struct {
	config
	tokenizer                    *wordPiece
	words, positions, tokenTypes []float32
	norm                         layerNorm
	layers                       []layer
	weightsSum                   [32]byte
}

type layer struct {
	query, key, value, merge, widen, narrow linear
	attentionNorm, outputNorm               layerNorm
}

func (b *bert) setWeights(t *tensors) error {
	b.weightsSum = t.sum
	b.words = t.read("embeddings.word_embeddings.weight", b.Words, b.Width)
	b.positions = t.read("embeddings.position_embeddings.weight", b.Positions, b.Width)
	b.tokenTypes = t.read("embeddings.token_type_embeddings.weight", b.TokenTypes, b.Width)
	b.norm = t.layerNorm("embeddings.LayerNorm", b.Width, b.Epsilon)
	for i := 0; i < b.Layers && t.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		b.layers = append(b.layers, layer{
			query:         t.linear(name+"attention.self.query", b.Width, b.Width),
			key:           t.linear(name+"attention.self.key", b.Width, b.Width),
			value:         t.linear(name+"attention.self.value", b.Width, b.Width),
			merge:         t.linear(name+"attention.output.dense", b.Width, b.Width),
			attentionNorm: t.layerNorm(name+"attention.output.LayerNorm", b.Width, b.Epsilon),
			widen:         t.linear(name+"intermediate.dense", b.InnerWidth, b.Width),
			narrow:        t.linear(name+"output.dense", b.Width, b.InnerWidth),
			outputNorm:    t.layerNorm(name+"output.LayerNorm", b.Width, b.Epsilon),
		})
	}
	return t.err
}

func (b *bert) identity() string { return fmt.Sprint(b.weightsSum, b.config, *b.tokenizer) }

func (b *bert) encode(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	parallel.Each(len(texts), func(i int) { vectors[i] = b.sumOfStates(ctx, b.tokenizer.encode(texts[i], b.MaxTokens)) })
	return vectors, context.Cause(ctx)
}

// sumOfStates returns the sum of the tokens' states, which has the same direction as their mean. It gives up when ctx is done.
func (b *bert) sumOfStates(ctx context.Context, ids []int) []float32 {
	states := make([]float32, 0, len(ids)*b.Width)
	for position, id := range ids {
		for i := range b.Width {
			states = append(states, b.words[id*b.Width+i]+b.tokenTypes[i])
		}
		addScaled(states[position*b.Width:], 1, b.positions[position*b.Width:][:b.Width])
	}
	b.norm.apply(states)
	for _, layer := range b.layers {
		if ctx.Err() != nil {
			return nil
		}
		attended := b.attend(layer.query.apply(states), layer.key.apply(states), layer.value.apply(states))
		addScaled(states, 1, layer.merge.apply(attended))
		layer.attentionNorm.apply(states)
		addScaled(states, 1, layer.narrow.apply(gelu(layer.widen.apply(states))))
		layer.outputNorm.apply(states)
	}
	sum := make([]float32, b.Width)
	for i, value := range states {
		sum[i%b.Width] += value
	}
	return sum
}

func (b *bert) attend(queries, keys, values []float32) []float32 {
	out := make([]float32, len(queries))
	tokens, headWidth := len(queries)/b.Width, b.Width/b.Heads
	scale := float32(1 / math.Sqrt(float64(headWidth)))
	parallel.Each(b.Heads, func(head int) {
		part := func(matrix []float32, token int) []float32 { return matrix[token*b.Width+head*headWidth:][:headWidth] }
		shares := make([]float32, tokens)
		for token := range tokens {
			for other := range tokens {
				shares[other] = scale * Dot(part(queries, token), part(keys, other))
			}
			for other, share := range softmax(shares) {
				addScaled(part(out, token), share, part(values, other))
			}
		}
	})
	return out
}
