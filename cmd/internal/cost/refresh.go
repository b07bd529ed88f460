package cost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

const (
	liveTableURL   = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json"
	refreshTimeout = 8 * time.Second
)

// Refresh lays LiteLLM's live table over this one. After an error the table is unchanged.
func (t *Table) Refresh(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, cmp.Or(os.Getenv("MCP_CHECKUP_PRICES_URL"), liveTableURL), nil)
	if err != nil {
		return errors.New("MCP_CHECKUP_PRICES_URL is not a URL")
	}
	response, err := (&http.Client{CheckRedirect: redirect.Check}).Do(request)
	if err != nil {
		return certs.Explain(errors.Unwrap(err)) // without the URL, which may hold a key
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, textfile.MaxSize))
	if err != nil {
		return err
	}
	models, err := parseModels(data)
	if err != nil {
		return errors.New("the reply is not a price table")
	}
	for id, fields := range models {
		if _, priced := fields.number(fieldInput); !priced {
			delete(models, id)
		}
	}
	t.overlay(models)
	t.Source = "LiteLLM's live table of " + time.Now().Format(time.DateOnly)
	return nil
}
