package embed

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	requestTimeout = 2 * time.Minute
	maxReplyBytes  = 32 << 20
)

// remote is a server with OpenAI's embeddings API.
type remote struct {
	address       *url.URL
	model, apiKey string
}

func newRemote(source Source) (*remote, error) {
	address, err := url.Parse(source.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the embeddings URL is not an HTTP address; write it like https://example.com/v1")
	}
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/embeddings") + "/embeddings"
	return &remote{address, source.Model, source.APIKey}, nil
}

func (r *remote) identity() string { return r.address.Host + r.address.Path + "\n" + r.model }

func (r *remote) encode(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := r.post(ctx, texts)
	if err != nil {
		// Any other part of the address may hold a key, and so may the body of a refusal.
		return nil, fmt.Errorf("no embeddings from %s: %w; check the embeddings URL, the model's name and the API key", r.address.Host, err)
	}
	return vectors, nil
}

func (r *remote) post(ctx context.Context, texts []string) ([][]float32, error) {
	body, _ := json.Marshal(map[string]any{"model": r.model, "input": texts})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if r.apiKey != "" {
		request.Header.Set("Authorization", "Bearer "+r.apiKey)
	}
	client := http.Client{
		Timeout: requestTimeout,
		// Queries and the key go only to the server that the user named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	return decodeVectors(io.LimitReader(response.Body, maxReplyBytes), len(texts))
}

func decodeVectors(body io.Reader, count int) ([][]float32, error) {
	var reply struct {
		Data []struct {
			Index     *int
			Embedding []float32
		}
	}
	if json.NewDecoder(body).Decode(&reply) != nil {
		return nil, errors.New("the reply is not a list of embeddings")
	}
	if len(reply.Data) != count {
		return nil, fmt.Errorf("the reply has %d vectors for %d texts", len(reply.Data), count)
	}
	vectors := make([][]float32, count)
	for i, item := range reply.Data {
		if item.Index != nil {
			i = *item.Index
		}
		if i < 0 || i >= count || vectors[i] != nil {
			return nil, fmt.Errorf("the reply has a wrong or repeated index, %d", i)
		}
		if len(item.Embedding) == 0 || len(item.Embedding) != len(reply.Data[0].Embedding) {
			return nil, errors.New("the reply's vectors are empty or differ in length")
		}
		vectors[i] = item.Embedding
	}
	return vectors, nil
}

type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("HTTP status %d %s", int(e), http.StatusText(int(e)))
}

func withoutURL(err error) error {
	if urlError, ok := errors.AsType[*url.Error](err); ok {
		return urlError.Err
	}
	return err
}
