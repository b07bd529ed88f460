package embed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

const (
	requestTimeout = 2 * time.Minute
	maxReplyBytes  = 32 << 20
)

// remote is a server with OpenAI's embeddings API.
type remote struct {
	address *url.URL
	model   string
	client  fetcher
}

func newRemote(source Source) (*remote, error) {
	address, err := url.Parse(source.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the embeddings URL is not an HTTP address; write it like https://example.com/v1")
	}
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), "/embeddings") + "/embeddings"
	client := fetcher{limit: maxReplyBytes, header: http.Header{"Content-Type": {"application/json"}}}
	client.Timeout = requestTimeout
	// Queries and the key go only to the server that the user named.
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if source.APIKey != "" {
		client.header.Set("Authorization", "Bearer "+source.APIKey)
	}
	return &remote{address, source.Model, client}, nil
}

func (r *remote) identity() string { return r.address.Host + r.address.Path + "\n" + r.model }

func (r *remote) encode(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	reply, err := r.client.fetch(ctx, http.MethodPost, r.address.String(), jsonio.Encode(map[string]any{"model": r.model, "input": texts}))
	if err == nil {
		vectors, err = decodeVectors(reply, len(texts))
	}
	if err != nil {
		// Any other part of the address may hold a key, and so may the body of a refusal.
		return nil, fmt.Errorf("no embeddings from %s: %w; check the embeddings URL, the model's name and the API key", r.address.Host, err)
	}
	return vectors, nil
}

func decodeVectors(body []byte, count int) ([][]float32, error) {
	var reply struct {
		Data []struct {
			Index     *int      `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	if jsonio.Decode(body, &reply) != nil {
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

// fetcher's errors leave out the address, which may hold a key.
type fetcher struct {
	http.Client
	header http.Header
	limit  int64 // bytes
}

func (f fetcher) fetch(ctx context.Context, method, address string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, withoutURL(err)
	}
	maps.Copy(request.Header, f.header)
	response, err := f.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, f.limit))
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
