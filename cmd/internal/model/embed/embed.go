// Package embed turns text into vectors of length one, with a BERT model in this process or through an embeddings URL.
package embed

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
)

// Source says where vectors come from.
type Source struct {
	// Model is a Hugging Face id or a folder. With URL, it is the name that the server knows.
	Model       string
	URL, APIKey string
}

type encoder interface {
	// encode returns one vector for each text, all of one width.
	encode(ctx context.Context, texts []string) ([][]float32, error)
	// identity differs between encoders whose vectors may differ.
	identity() string
}

// batchSize keeps a request within what embedding servers accept, and bounds the work that an exit loses.
const batchSize = 16

// Model is safe for concurrent use.
type Model struct {
	encoder encoder
	cache   cache
	// width is that of the latest vector. It changes if a server puts another model behind the same name.
	width atomic.Int64
}

// Open loads a model, and first downloads it if it must.
func Open(ctx context.Context, source Source) (*Model, error) {
	var model Model
	var err error
	if source.URL != "" {
		model.encoder, err = newRemote(source)
	} else {
		model.encoder, err = openLocal(ctx, source.Model)
	}
	if err != nil {
		return nil, err
	}
	model.cache = newCache(model.encoder.identity())
	return &model, nil
}

// Vector returns the vector of a text, and stores nothing.
func (m *Model) Vector(ctx context.Context, text string) ([]float32, error) {
	vectors, err := m.encode(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// CachedVectors returns the vector of each text, and keeps them on disk.
func (m *Model) CachedVectors(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = m.cache.read(text)
	}
	// The first round may reveal that the cached vectors have an old width.
	for range 2 {
		for batch := range slices.Chunk(m.unusable(vectors), batchSize) {
			if err := m.fill(ctx, vectors, texts, batch); err != nil {
				return nil, err
			}
		}
	}
	return vectors, nil
}

func (m *Model) unusable(vectors [][]float32) (indexes []int) {
	width := int(m.width.Load())
	for i, vector := range vectors {
		if vector == nil || width != 0 && len(vector) != width {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (m *Model) fill(ctx context.Context, vectors [][]float32, texts []string, indexes []int) error {
	batch := make([]string, len(indexes))
	for i, index := range indexes {
		batch[i] = texts[index]
	}
	fresh, err := m.encode(ctx, batch)
	for i, vector := range fresh {
		vectors[indexes[i]] = vector
		m.cache.write(batch[i], vector)
	}
	return err
}

func (m *Model) encode(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := m.encoder.encode(ctx, texts)
	if err != nil {
		return nil, err
	}
	for _, vector := range vectors {
		length := math.Sqrt(float64(Dot(vector, vector)))
		if math.IsNaN(length) || math.IsInf(length, 0) {
			return nil, errors.New("the model gave a vector that is not finite; replace its weights, or name another model")
		}
		for i := range vector {
			vector[i] /= float32(max(length, 1e-12))
		}
	}
	m.width.Store(int64(len(vectors[0])))
	return vectors, nil
}
