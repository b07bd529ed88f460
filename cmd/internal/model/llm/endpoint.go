package llm

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// The providers. OpenAI stands for any server that has its API.
const (
	Anthropic = "anthropic"
	OpenAI    = "openai"
	Gemini    = "gemini"
)

// The variables are those of each provider's own SDK, in its order.
var providers = map[string]struct {
	address, addressVariable string
	keyVariables             []string
}{
	Anthropic: {"https://api.anthropic.com", "ANTHROPIC_BASE_URL", []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}},
	OpenAI:    {"https://api.openai.com/v1", "OPENAI_BASE_URL", []string{"OPENAI_API_KEY"}},
	Gemini:    {"https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}},
}

// Endpoint is one model at one provider. It is safe for concurrent use.
type Endpoint struct {
	Provider, Model string
	// Timeout, if set, limits each try.
	Timeout time.Duration

	address          *url.URL
	isCustom         bool
	key, keyVariable string
	refusesForcing   atomic.Bool
	// A refusal has asked for max_completion_tokens, or for tools without reasoning.
	wantsCompletionLimit, wantsNoReasoning atomic.Bool
	// notBefore holds every call back after the provider has asked for a pause, in Unix nanoseconds.
	notBefore atomic.Int64
}

func keyOf(provider string) (key, variable string) {
	for _, variable = range providers[provider].keyVariables {
		if key = strings.TrimSpace(os.Getenv(variable)); key != "" {
			return key, variable
		}
	}
	return "", strings.Join(providers[provider].keyVariables, " or ")
}

// HasKey reports whether the environment holds a key for the provider.
func HasKey(provider string) bool {
	key, _ := keyOf(provider)
	return key != ""
}

// OwnerOf returns the provider that a model's name suggests. Any other model is assumed to be behind OpenAI's API.
func OwnerOf(model string) string {
	switch name := strings.ToLower(model); {
	case strings.HasPrefix(name, "claude"):
		return Anthropic
	case strings.HasPrefix(name, "gemini"):
		return Gemini
	}
	return OpenAI
}

// ProviderOf is like [OwnerOf], but turns to an OpenAI-compatible server if only that is set up.
func ProviderOf(model string) string {
	provider := OwnerOf(model)
	if !HasKey(provider) && os.Getenv(providers[provider].addressVariable) == "" && os.Getenv(providers[OpenAI].addressVariable) != "" {
		return OpenAI
	}
	return provider
}

// NewEndpoint reads the address and key from the environment. A missing key shows only in [Endpoint.Ready].
func NewEndpoint(provider, model string) (*Endpoint, error) {
	known := providers[provider]
	custom := strings.TrimSpace(os.Getenv(known.addressVariable))
	address, err := url.Parse(cmp.Or(custom, known.address))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%s is not a URL; write it as %s", known.addressVariable, known.address)
	}
	e := &Endpoint{Provider: provider, Model: model, address: address, isCustom: custom != ""}
	if e.key, e.keyVariable = keyOf(provider); provider == Gemini {
		e.Model = strings.TrimPrefix(model, "gemini/")
	}
	return e, nil
}

// Ready fails if a key is needed and missing. A server of one's own may need none.
func (e *Endpoint) Ready() error {
	if e.key == "" && (e.Provider != OpenAI || !e.isCustom) {
		return fmt.Errorf("asking about %s needs a key; set %s", e.Model, e.keyVariable)
	}
	return nil
}

// Host is what may be shown of the address.
func (e *Endpoint) Host() string { return e.address.Host }

// IsLocal is true for a server on this machine.
func (e *Endpoint) IsLocal() bool { return redirect.IsLoopback(e.address.Hostname()) }

func (e *Endpoint) authorize(header http.Header, path string) {
	if e.Provider == Anthropic {
		header.Set("Anthropic-Version", "2023-06-01")
		for line := range strings.Lines(os.Getenv("ANTHROPIC_CUSTOM_HEADERS")) {
			if name, value, isHeader := strings.Cut(line, ":"); isHeader {
				header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
			}
		}
	}
	switch {
	case e.key == "":
	case e.keyVariable == "ANTHROPIC_API_KEY":
		header.Set("X-Api-Key", e.key)
	case e.Provider == Gemini && strings.HasSuffix(path, ":countTokens"):
		header.Set("X-Goog-Api-Key", e.key)
	default:
		header.Set("Authorization", "Bearer "+e.key)
	}
}

func (e *Endpoint) mask(text string) string {
	const shortest = 8 // a local server's key may be a word such as "none"
	password, _ := e.address.User.Password()
	for _, secret := range []string{e.key, password} {
		// An error may repeat only the start of a key.
		for length := len(secret); length >= shortest; length-- {
			text = strings.ReplaceAll(text, secret[:length], mask.Placeholder)
		}
	}
	return WithKeys(nil).Text(text)
}

// WithKeys teaches a masker, which may be nil, the providers' keys in the environment.
func WithKeys(masker *mask.Masker) *mask.Masker {
	const shortest = 16 // a local server's key may be a word that also stands in prose
	masker = cmp.Or(masker, &mask.Masker{})
	for _, provider := range providers {
		for _, variable := range provider.keyVariables {
			if key := strings.TrimSpace(os.Getenv(variable)); len(key) >= shortest {
				masker.Learn(variable, key)
			}
		}
	}
	return masker
}
