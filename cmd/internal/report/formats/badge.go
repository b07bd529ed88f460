package formats

import "github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"

// Badge holds no stranger's text. Color is one of shields.io's.
type Badge struct {
	Label   string `json:"label"`
	Message string `json:"message"`
	Color   string `json:"color"`
}

func (r *Report) badge() ([]byte, error) {
	badge := r.Badge
	if badge.Message == "" {
		badge.Message, badge.Color = "not measured", "lightgrey"
	}
	return inert.JSON(struct {
		SchemaVersion int `json:"schemaVersion"`
		Badge
	}{1, badge})
}
