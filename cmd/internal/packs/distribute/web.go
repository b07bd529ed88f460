package distribute

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/download"
)

func (s source) download(ctx context.Context) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.Address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", download.UserAgent)
	response, err := download.NewHTTPClient(false).Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot download it: %w; check the URL and the server", errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answers HTTP %d %s; "+
			"check the URL, and name it with its login or query if it needs one, since the lock file keeps neither",
			response.StatusCode, http.StatusText(response.StatusCode))
	}
	if response.ContentLength > maxDownload {
		return nil, errTooLarge
	}
	archive, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the download broke off: %w; try again", err)
	case len(archive) > maxDownload:
		return nil, errTooLarge
	}
	return archive, nil
}
