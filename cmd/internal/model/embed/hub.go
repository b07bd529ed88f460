package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
)

const (
	downloadTimeout = 30 * time.Minute
	maxFileBytes    = 2 << 30
)

// openLocal loads a folder, or else the first sound copy of a Hugging Face model, or else downloads one.
func openLocal(ctx context.Context, name string) (*bert, error) {
	if store.IsFolder(name) {
		return load(name)
	}
	if isID, _ := regexp.MatchString(`^(\w[\w.-]*/)?\w[\w.-]*$`, name); !isID {
		return nil, fmt.Errorf("the model %q is neither a folder nor a Hugging Face id; name one, such as all-MiniLM-L6-v2", name)
	}
	if !strings.Contains(name, "/") {
		name = "sentence-transformers/" + name
	}
	flatName := strings.ReplaceAll(name, "/", "--")
	if snapshot := sharedSnapshot(flatName); snapshot != "" {
		if model, err := load(snapshot); err == nil {
			return model, nil
		}
	}
	folder, err := store.CacheFolder("models", flatName)
	if err != nil {
		return nil, err
	}
	if model, err := load(folder); err == nil {
		return model, nil
	}
	if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))) {
		return nil, fmt.Errorf("there is no usable copy of %s in %s, and HF_HUB_OFFLINE is set; "+
			"unset it, or name a model's folder", name, folder)
	}
	if err := download(ctx, name, folder); err != nil {
		return nil, err
	}
	return load(folder)
}

// sharedSnapshot returns where Hugging Face's own clients keep a model's main branch, or "".
func sharedSnapshot(flatName string) string {
	home, _ := os.UserHomeDir()
	caches := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	hub := cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(cmp.Or(os.Getenv("HF_HOME"), filepath.Join(caches, "huggingface")), "hub"))
	repository := filepath.Join(hub, "models--"+flatName)
	commit, err := os.ReadFile(filepath.Join(repository, "refs", "main"))
	if err != nil {
		return ""
	}
	return filepath.Join(repository, "snapshots", strings.TrimSpace(string(commit)))
}

func download(ctx context.Context, id, folder string) error {
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	client := fetcher{Client: http.Client{Timeout: downloadTimeout, CheckRedirect: redirect.Check}, limit: maxFileBytes}
	// The weights come last, so a folder that has them is whole.
	for _, file := range []string{configFile, sentenceFile, poolingFile, tokenizerFile, tokenizerConfigFile, vocabularyFile, weightsFile} {
		if file == weightsFile {
			if _, err := describe(folder); err != nil {
				return err // Spare the download of a model that cannot be run.
			}
		}
		data, err := client.fetch(ctx, http.MethodGet, endpoint+"/"+id+"/resolve/main/"+file, nil)
		if errors.Is(err, statusError(http.StatusNotFound)) && file != configFile && file != weightsFile {
			continue
		}
		if err != nil {
			return fmt.Errorf("cannot download %s of %s: %w; "+
				"check the model's name, the network and HF_ENDPOINT, or name a model's folder", file, id, err)
		}
		if err := store.Write(filepath.Join(folder, file), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
