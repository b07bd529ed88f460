package regohost

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/util"
	"go.yaml.in/yaml/v3"
)

// Document is a JSON, YAML or CSV file of a pack.
type Document struct {
	Name    string // inside the pack, with slashes
	Path    string // as errors show it
	Content []byte
}

// loadData runs in the sandbox, because a small document can stand for a very large value.
func loadData(source Source) (map[string]any, error) {
	data := map[string]any{}
	for _, file := range source.Data {
		if err := addDocument(data, file); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	// A built pack holds the defaults for stock OPA. We take them from the checks' metadata.
	if _, taken := data["params"]; taken && !source.Built {
		return nil, fmt.Errorf("%s: a data file sets data.params, which holds the checks' parameters; rename that key", source.Path)
	}
	delete(data, "params")
	return data, nil
}

// addDocument merges a document into the data at its folder's path, as opa does.
func addDocument(data map[string]any, file Document) error {
	value, err := decodeDocument(file)
	if err != nil || value == nil {
		return err
	}
	folders := strings.Split(file.Name, "/")
	for _, folder := range slices.Backward(folders[:len(folders)-1]) {
		value = map[string]any{folder: value}
	}
	object, ok := value.(map[string]any)
	if !ok {
		return errors.New("data at the top of a policy folder must be an object; put the value under a key")
	}
	return merge(data, object, "data")
}

func decodeDocument(file Document) (value any, err error) {
	extension := path.Ext(file.Name)
	switch strings.ToLower(extension) {
	case ".csv", ".tsv":
		rows, err := decodeTable(file.Content)
		return map[string]any{strings.TrimSuffix(path.Base(file.Name), extension): rows}, err
	case ".yaml", ".yml":
		err = checkYAML(file.Content)
	}
	if err == nil {
		err = util.Unmarshal(file.Content, &value)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid data: %w; correct the file or move it out of the policy path", err)
	}
	return value, nil
}

// checkYAML finds what OPA's reader drops in silence: a second document, and the first of two equal keys.
func checkYAML(content []byte) error {
	documents := yaml.NewDecoder(bytes.NewReader(content))
	for isFirst := true; ; isFirst = false {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) || err != nil && isFirst {
			return nil // OPA's reader words the fault
		} else if err != nil {
			return err
		}
		if !isFirst && len(document.Content) > 0 && document.Content[0].Tag != "!!null" {
			return fmt.Errorf("a second document starts at line %d, and only one is read", document.Line)
		}
		for pending := []*yaml.Node{&document}; len(pending) > 0; pending = append(pending[1:], pending[0].Content...) {
			lines := map[string]int{}
			for i := 0; pending[0].Kind == yaml.MappingNode && i < len(pending[0].Content); i += 2 {
				key := pending[0].Content[i]
				if first := lines[key.Value]; first > 0 && key.Kind == yaml.ScalarNode && key.Value != "<<" {
					return fmt.Errorf("line %d repeats the key of line %d, whose value would be lost", key.Line, first)
				}
				lines[key.Value] = key.Line
			}
		}
	}
}

func merge(into, from map[string]any, place string) error {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		present, exists := into[key]
		if !exists {
			into[key] = from[key]
			continue
		}
		presentObject, wasObject := present.(map[string]any)
		object, isObject := from[key].(map[string]any)
		if !wasObject || !isObject {
			return fmt.Errorf("another data file also sets %s.%s; keep it in one file", place, key)
		}
		if err := merge(presentObject, object, place+"."+key); err != nil {
			return err
		}
	}
	return nil
}
