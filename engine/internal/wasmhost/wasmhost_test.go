package wasmhost

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// command returns a module whose _start is one instruction.
func command(instruction string) []byte {
	return []byte("\x00asm\x01\x00\x00\x00" +
		"\x01\x04\x01\x60\x00\x00" + // the type
		"\x03\x02\x01\x00" + // the function
		"\x07\x0a\x01\x06_start\x00\x00" + // its export
		"\x0a\x05\x01\x03\x00" + instruction + "\x0b") // its code
}

func TestAModuleThatGivesNoReplyFails(t *testing.T) {
	const unreachable, nop = "\x00", "\x01"
	for instruction, want := range map[string]string{unreachable: "unreachable", nop: "its reply is malformed (it is empty)"} {
		module, err := Compile("a.wasm", command(instruction), "")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := module.Check([]byte("{}"), []byte("{}"), nil, io.Discard); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOnlyACommandCompiles(t *testing.T) {
	for code, want := range map[string]string{"text": "not a usable WebAssembly", "\x00asm\x01\x00\x00\x00": "no _start"} {
		if _, err := Compile("a.wasm", []byte(code), ""); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAModuleIsSentOnlyWhatItNeeds(t *testing.T) {
	const inventory = `{"facts":[],"servers":[{"name":"s","config":{"url":"u"},"tools":[{"name":"t","description":"d","hash":"h"}]}]}`
	for needs, want := range map[string]string{
		"":            inventory,
		"config":      `{"facts":[],"servers":[{"name":"s","config":{"url":"u"}}]}`,
		"description": `{"facts":[],"servers":[{"name":"s","tools":[{"name":"t","description":"d"}]}]}`,
	} {
		if got, err := narrow([]byte(inventory), strings.Fields(needs)); string(got) != want {
			t.Errorf("%q: got %s and %v", needs, got, err)
		}
	}
}

func TestTheTellingLineOfALog(t *testing.T) {
	for log, want := range map[string]string{"a\nlast\n\n": "last", "a\npanic: why\ngoroutine 1\n": "panic: why", "": ""} {
		if got := tellingLine(log); got != want {
			t.Errorf("%q: got %q", log, got)
		}
	}
}
