package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/pack"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/regohost"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/regoplan"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/sandbox"
)

const (
	languageRego = "rego"
	languageWASM = "wasm"
)

// unit is code that is compiled as one: the Rego of a pack, or a WASM module.
type unit struct {
	pack           int
	file, language string
	log            *lineWriter
	// Only the built-in pack runs in this process, from its plan. Any other has a worker.
	modules map[string]string
	worker  *sandbox.Worker

	declared []contract.Declared
	checks   []*loadedCheck
	err      error
}

func sandboxedUnits(source *pack.Pack, options Options, spare *sandbox.Spare) ([]*unit, error) {
	program, err := options.sandboxProgram()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source.Path, err)
	}
	var units []*unit
	add := func(file, language, logPrefix string, code sandbox.Code) {
		log := &lineWriter{prefix: logPrefix, emit: options.Log}
		worker := &sandbox.Worker{Program: program, Spare: spare, Code: code, Timeout: cmp.Or(options.Timeout, DefaultTimeout), Log: log}
		units = append(units, &unit{file: file, language: language, log: log, worker: worker})
	}
	if len(source.Rego) > 0 {
		rego := &regohost.Source{Path: source.Path, Modules: pack.Texts(source.Rego), Tests: pack.Texts(source.Tests), Built: source.Built}
		for _, file := range source.Data {
			rego.Data = append(rego.Data, regohost.Document(file))
		}
		add(source.Path, languageRego, "", sandbox.Code{Rego: rego})
	}
	for _, module := range source.WASM {
		wasm := &sandbox.WASM{File: module.Path, Content: module.Content, CacheFolder: wasmCacheFolder()}
		add(module.Path, languageWASM, module.Path+": ", sandbox.Code{WASM: wasm})
	}
	return units, nil
}

func (u *unit) describe(ctx context.Context) {
	defer u.log.flush()
	switch {
	case u.worker != nil:
		u.declared, u.err = u.worker.Describe(ctx)
	case len(u.modules) > 0:
		u.declared, u.err = regoplan.BuiltIn().Checks(func(file string) bool { return u.modules[file] != "" })
	}
	u.err = inFile(u.file, u.err)
}

func (u *unit) run(ctx context.Context, in input, run sandbox.Run) ([]byte, error) {
	defer u.log.flush()
	if u.worker != nil {
		document, err := in.document()
		if err != nil {
			return nil, err
		}
		return u.worker.Run(ctx, document, run)
	}
	return regoplan.BuiltIn().Run(ctx, run.Key, in.inventory, run.Params)
}

// inFile names the file of an error that does not start with a place in Rego.
func inFile(file string, err error) error {
	if err == nil {
		return nil
	}
	if place, _, _ := strings.Cut(err.Error(), ": "); strings.Contains(place, ".rego:") || strings.HasPrefix(place, file) {
		return err
	}
	return fmt.Errorf("%s: %w", file, err)
}

// lineWriter hands on whole lines.
type lineWriter struct {
	prefix string
	emit   func(string)

	mutex   sync.Mutex
	partial string
}

func (w *lineWriter) Write(data []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	lines := strings.Split(w.partial+string(data), "\n")
	w.partial = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		if w.emit != nil && line != "" {
			w.emit(w.prefix + line)
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() { _, _ = w.Write([]byte("\n")) }
