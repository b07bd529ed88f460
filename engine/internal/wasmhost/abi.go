package wasmhost

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const maxChecks = 1000

// Describe asks the module for its checks.
func (m *Module) Describe(log io.Writer) ([]contract.Declared, error) {
	var reply struct {
		ABI    int         `json:"abi"`
		Checks []sdk.Check `json:"checks"`
		Needs  []string    `json:"needs"`
	}
	err := m.exchange("describe", nil, log, &reply)
	switch {
	case err != nil:
		return nil, fmt.Errorf("describe: %w", err)
	case reply.ABI != sdk.ABI:
		return nil, fmt.Errorf("it speaks ABI %d, and this release ABI %d; rebuild it, or upgrade mcp-checkup", reply.ABI, sdk.ABI)
	case len(reply.Checks) == 0 || len(reply.Checks) > maxChecks:
		return nil, fmt.Errorf(`it describes %d checks; list 1 to %d under "checks"`, len(reply.Checks), maxChecks)
	}
	declared := make([]contract.Declared, len(reply.Checks))
	for i, check := range reply.Checks {
		if err := contract.ValidateCheck(&check); err != nil {
			return nil, fmt.Errorf("describe: %w", err)
		}
		if reply.Needs != nil {
			check.Needs = append(slices.Clone(reply.Needs), check.Needs...)
		}
		declared[i] = contract.Declared{Check: check, File: m.file}
	}
	return declared, nil
}

// Check returns the module's findings as a JSON list. With needs, it is sent only those parts of the inventory.
func (m *Module) Check(inventory, params []byte, needs []string, log io.Writer) (sdk.RawJSON, error) {
	var reply struct {
		Findings sdk.RawJSON `json:"findings"`
	}
	inventory, err := narrow(inventory, needs)
	if err != nil {
		return nil, err
	}
	request := fmt.Appendf(nil, `{"abi":%d,"inventory":%s,"params":%s}`+"\n", sdk.ABI, inventory, params)
	if err := m.exchange("check", request, log, &reply); err != nil {
		return nil, err
	}
	// Go and other languages write an empty list as null.
	if string(reply.Findings) == "null" {
		return sdk.RawJSON("[]"), nil
	}
	if !bytes.HasPrefix(reply.Findings, []byte("[")) {
		return nil, errors.New(`its reply has no "findings" list; print {"findings": [...]}`)
	}
	return reply.Findings, nil
}

func (m *Module) exchange(command string, request []byte, log io.Writer, reply any) error {
	stdout, err := m.call(command, request, log)
	if err != nil {
		return err
	}
	if err = contract.Decode(stdout, reply); len(bytes.TrimSpace(stdout)) == 0 {
		err = errors.New("it is empty")
	} else if err == nil && !jsontext.Value(stdout).IsValid(jsontext.AllowInvalidUTF8(true)) {
		err = errors.New("it repeats a key")
	}
	if err != nil {
		return fmt.Errorf("its reply is malformed (%w); print one JSON object on stdout, and logs on stderr", err)
	}
	return nil
}
