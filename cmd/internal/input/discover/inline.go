package discover

import "github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"

// openCodeContent stands in for the path of the config that OpenCode takes whole from a variable.
const openCodeContent = "$OPENCODE_CONFIG_CONTENT"

func (m Machine) inlineConfig() []candidate {
	if m.env(openCodeContent[1:]) == "" {
		return nil
	}
	return []candidate{{path: openCodeContent}}
}

func (m Machine) readInlineConfig() (*document, error) {
	return configfile.AsObject(configfile.ParseJSON(openCodeContent, []byte(m.env(openCodeContent[1:]))))
}
