package contract

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestTheSchemaIsThePublishedOne(t *testing.T) {
	var published Schema
	if err := json.Unmarshal([]byte(sdk.InventorySchema), &published); err != nil {
		t.Fatal(err)
	}
	for name, part := range published.Properties {
		if !reflect.DeepEqual(part, InventorySchema().Properties[name]) {
			t.Errorf("%s differs; run go generate ./sdk, or teach schemas.of its new kind of field", name)
		}
	}
	if len(published.Properties) != len(InventorySchema().Properties) {
		t.Errorf("%d parts are published, and the types have %d", len(published.Properties), len(InventorySchema().Properties))
	}
}
