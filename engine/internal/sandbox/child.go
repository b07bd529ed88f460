package sandbox

import (
	"context"
	"encoding/gob"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/regohost"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/wasmhost"
)

// shownLog is how much of a request's log is passed on, in bytes.
const shownLog = 64 << 10

const maxDescription = 2 << 20

type child struct {
	program   *regohost.Program
	module    *wasmhost.Module
	inventory []byte
	input     regohost.Input

	sending sync.Mutex
	replies *gob.Encoder
	logged  int
}

// Serve answers requests until its stdin closes, and then ends the process.
func Serve() {
	// Ctrl-C reaches the whole group, and the parent decides what it means.
	signal.Ignore(os.Interrupt)
	capMemory()
	delayCollection()
	debug.SetMemoryLimit(contract.MaxMemory * 3 / 4)
	debug.SetMaxStack(contract.MaxMemory / 4)
	_, _ = os.Stdout.WriteString(greeting)
	c := &child{replies: gob.NewEncoder(os.Stdout)}
	go c.watchMemory()

	// Reading goes on during a request, so that an endless check ends with its parent.
	requests := make(chan request)
	go func() {
		for decoder := gob.NewDecoder(os.Stdin); ; {
			var next request
			if decoder.Decode(&next) != nil {
				os.Exit(0)
			}
			requests <- next
		}
	}()
	for next := range requests {
		c.logged = 0
		output, err := c.answer(next)
		switch {
		case err != nil:
			c.send(reply{Error: clip(err.Error())})
		case next.Describe && len(output) > maxDescription:
			c.send(reply{Error: "its checks' metadata and parameters pass the limit of 2 MiB; move long lists into a data file"})
		case len(output) > contract.MaxOutput && next.Bundle == "" || len(output) > 4*contract.MaxOutput:
			c.send(reply{Error: contract.ErrTooMuchOutput.Error()})
		default:
			c.send(reply{OutputSize: len(output), output: output})
		}
	}
}

func (c *child) answer(r request) (output []byte, err error) {
	switch {
	case r.Compile != nil && r.Compile.Rego != nil:
		c.program, err = regohost.Compile(*r.Compile.Rego)
	case r.Compile != nil:
		c.module, err = wasmhost.Compile(r.Compile.WASM.File, r.Compile.WASM.Content, r.Compile.WASM.CacheFolder)
	case r.Describe && c.module != nil:
		return asJSON(c.module.Describe(c))
	case r.Describe:
		return asJSON(c.program.Checks, nil)
	case r.Inventory != nil && c.module != nil:
		c.inventory = r.Inventory
	case r.Inventory != nil:
		c.input = regohost.Input{} // the last one need not be held while the next is built
		c.input = regohost.NewInput(r.Inventory)
	case r.Run != nil && c.module != nil:
		return c.module.Check(c.inventory, r.Run.Params, r.Run.Needs, c)
	case r.Run != nil:
		return c.program.Run(context.Background(), r.Run.Key, c.input, r.Run.Params, c)
	case r.Test:
		return asJSON(c.program.Test(context.Background()))
	case r.Bundle != "":
		return asJSON(c.program.Bundle(r.Bundle))
	default:
		err = errors.New("unknown request")
	}
	return nil, err
}

func asJSON(value any, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	// A bundle's data must keep its bytes, and a test may print anything.
	return json.Marshal(value, jsontext.PreserveRawStrings(true), jsontext.AllowInvalidUTF8(true))
}

// Write takes a check's log.
func (c *child) Write(data []byte) (int, error) {
	room := shownLog - c.logged
	switch c.logged += len(data); {
	case c.logged > contract.MaxOutput:
		c.die(contract.ErrTooMuchOutput)
	case len(data) > room && room >= 0:
		c.send(reply{Log: string(data[:room]) + "\n(the rest of the log is not shown)\n"})
	case len(data) > 0 && room > 0:
		c.send(reply{Log: string(data)})
	}
	return len(data), nil
}

func (c *child) send(r reply) {
	c.sending.Lock()
	err := c.replies.Encode(r)
	if err == nil && r.OutputSize > 0 {
		_, err = os.Stdout.Write(r.output)
	}
	if err != nil || r.Fatal {
		os.Exit(1)
	}
	c.sending.Unlock()
}

func (c *child) die(cause error) { c.send(reply{Error: cause.Error(), Fatal: true}) }

// watchMemory is the cap on every system. Where the kernel has one too, that catches what is faster than this.
func (c *child) watchMemory() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(10 * time.Millisecond) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > contract.MaxMemory {
			c.die(contract.ErrTooMuchMemory)
		}
	}
}

func clip(text string) string {
	const longest = 8 << 10
	if len(text) > longest {
		return text[:longest] + "…"
	}
	return text
}
