package embed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
)

// blockRows is how many rows of weights are applied to all tokens before the next rows, so that they stay in the processor's cache.
const blockRows = 16

// Dot is the cosine of two vectors of a Model. They must have the same width.
func Dot(a, b []float32) float32 { return gonum.Implementation{}.Sdot(len(a), a, 1, b, 1) }

func addScaled(sum []float32, scale float32, values []float32) {
	gonum.Implementation{}.Saxpy(len(values), scale, values, 1, sum, 1)
}

// linear has a row of weights for each output.
type linear struct{ weights, bias []float32 }

// apply avoids Sgemm, which cuts rows into pieces that are too short for its vector instructions to pay.
func (l linear) apply(matrix []float32) []float32 {
	outputs := len(l.bias)
	inputs := len(l.weights) / outputs
	tokens := len(matrix) / inputs
	out := slices.Repeat(l.bias, tokens)
	parallel.Each((outputs+blockRows-1)/blockRows, func(block int) {
		first := block * blockRows
		for token := range tokens {
			gonum.Implementation{}.Sgemv(blas.NoTrans, min(blockRows, outputs-first), inputs,
				1, l.weights[first*inputs:], inputs, matrix[token*inputs:], 1, 1, out[token*outputs+first:], 1)
		}
	})
	return out
}

type layerNorm struct {
	scale, bias []float32
	epsilon     float64
}

func (n layerNorm) apply(matrix []float32) {
	width := float64(len(n.scale))
	for row := range slices.Chunk(matrix, len(n.scale)) {
		var mean, variance float64
		for _, value := range row {
			mean += float64(value) / width
		}
		for _, value := range row {
			variance += (float64(value) - mean) * (float64(value) - mean) / width
		}
		deviation := math.Sqrt(variance + n.epsilon)
		for i, value := range row {
			row[i] = float32((float64(value)-mean)/deviation)*n.scale[i] + n.bias[i]
		}
	}
}

func gelu(values []float32) []float32 {
	for i, value := range values {
		values[i] *= float32(1+math.Erf(float64(value)/math.Sqrt2)) / 2
	}
	return values
}

func softmax(values []float32) []float32 {
	top := slices.Max(values)
	var sum float32
	for i, value := range values {
		values[i] = float32(math.Exp(float64(value - top)))
		sum += values[i]
	}
	for i := range values {
		values[i] /= sum
	}
	return values
}
