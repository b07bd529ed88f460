package discover

import (
	"slices"
	"strings"
)

// layeredSettings are a client's settings files, in rising priority.
type layeredSettings []*document

// settings returns the files that exist and may be read, with a project's nearest folder last.
func (c *Configs) settings(trust Trust, paths ...string) (documents layeredSettings) {
	for _, path := range paths {
		candidates := c.candidates(path)
		if strings.HasPrefix(path, "{project}") {
			slices.Reverse(candidates)
		}
		for _, candidate := range candidates {
			// A stranger's repository must not be able to hide the user's servers from the scan.
			isUntrusted := strings.HasPrefix(path, "{project}") && !trust.Directory && !slices.Contains(trust.Files, candidate.path)
			if candidate.unmatched || isUntrusted {
				continue
			}
			if document := c.read(candidate.path); document != nil {
				documents = append(documents, document)
			}
		}
	}
	return documents
}

func (s layeredSettings) last(path string) node {
	for _, document := range slices.Backward(s) {
		if value := document.Root().Get(path); !value.IsAbsent() {
			return value
		}
	}
	return node{}
}

func (s layeredSettings) all(path string) (texts []string) {
	for _, document := range s {
		texts = append(texts, document.Root().Get(path).Texts()...)
	}
	return texts
}

func (s layeredSettings) members(path string) (members []node) {
	for _, document := range s {
		members = append(members, document.Root().Get(path).Members()...)
	}
	return members
}
