package vet

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// clean notes the decoys in what a server has said, and takes out all that would differ in the next run.
func (s *stage) clean(r *collect.Result) {
	s.cleanSurface(r.Source.Surface)
	for _, phase := range r.Phases {
		s.cleanSurface(phase.Surface)
	}
	r.Info = s.cleanJSON(r.Info)
	for name, value := range r.Capabilities {
		r.Capabilities[name] = s.cleanJSON(value)
	}
	for i, warning := range r.Source.Warnings {
		r.Source.Warnings[i] = s.cleanText(warning, inLists)
	}
	for i, result := range r.Results {
		r.Results[i].Error = s.hide(result.Error)
	}
}

func (s *stage) cleanSurface(surface *engine.Surface) {
	surface.Instructions, surface.Protocol = s.cleanText(surface.Instructions, inInstructions), s.cleanText(surface.Protocol, inLists)
	for _, list := range listsOf(surface) {
		for i, entry := range *list.entries {
			(*list.entries)[i] = s.cleanJSON(entry)
		}
	}
}

func (s *stage) cleanText(text, where string) string {
	s.search(text, sdk.DuringRun, where)
	return s.hide(text)
}

// cleanJSON goes by the decoded texts, which no escape can disguise, and keeps every other byte.
func (s *stage) cleanJSON(raw sdk.RawJSON) sdk.RawJSON {
	decoder := jsontext.NewDecoder(bytes.NewReader(raw), jsonio.Lenient)
	var cleaned []byte
	copied := 0
	for {
		if decoder.PeekKind() != '"' {
			if _, err := decoder.ReadToken(); err != nil {
				break
			}
			continue
		}
		quoted, err := decoder.ReadValue()
		if err != nil {
			break
		}
		text, _ := jsontext.AppendUnquote(nil, quoted) // it replaces what is not UTF-8
		if hidden, end := s.cleanText(string(text), inLists), int(decoder.InputOffset()); hidden != string(text) {
			cleaned, _ = jsontext.AppendQuote(append(cleaned, raw[copied:end-len(quoted)]...), hidden)
			copied = end
		}
	}
	if cleaned == nil {
		return raw
	}
	return append(cleaned, raw[copied:]...)
}
