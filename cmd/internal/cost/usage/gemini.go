package usage

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// isGeminiTranscript takes PROJECT/chats/session-*.jsonl, a subagent's PROJECT/chats/PARENT/*.jsonl, and the .json of older versions.
func isGeminiTranscript(path string) bool {
	_, inProject, _ := strings.Cut(path, "/")
	return strings.HasPrefix(inProject, "chats/") && (strings.HasSuffix(path, ".jsonl") || strings.HasSuffix(path, ".json"))
}

// geminiRecord is a header, a message, or a change to either. A message is written again whenever one of its calls moves on.
type geminiRecord struct {
	Session   string `json:"sessionId"`
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Calls     []struct {
		ID          string         `json:"id"`
		Name        string         `json:"name"`
		DisplayName string         `json:"displayName"`
		Timestamp   string         `json:"timestamp"`
		Args        jsontext.Value `json:"args"`
		Result      jsontext.Value `json:"result"`
	} `json:"toolCalls"`
	Messages []geminiRecord `json:"messages"`
	Set      *geminiRecord  `json:"$set"`
	Patch    *struct{}      `json:"$patch"`
	// A call that was rewound was made all the same.
	RewindTo string `json:"$rewindTo"`
}

var geminiAsides = lists.SetOfWords("error info user warning")

func openGemini(t *transcript, folder, path string) func([]byte) bool {
	parts := strings.Split(path, "/")
	if len(parts) > 3 {
		t.session, t.isSubagent = parts[2], true
	}
	marker := filepath.Join(folder, parts[0], ".project_root")
	if info, err := os.Stat(marker); err == nil && info.Mode().IsRegular() {
		root, _ := textfile.Read(marker)
		t.project = strings.TrimSpace(string(root))
	}
	return func(line []byte) bool {
		var record geminiRecord
		return jsonio.Decode(line, &record) == nil && t.geminiRecord(&record)
	}
}

func (t *transcript) geminiRecord(record *geminiRecord) (isKnown bool) {
	t.session = cmp.Or(t.session, record.Session)
	for _, message := range cmp.Or(record.Set, record).Messages {
		if !t.geminiRecord(&message) {
			t.unknown++
		}
	}
	if record.Type != "gemini" {
		isBookkeeping := record.Session+record.RewindTo != "" || record.Set != nil || record.Patch != nil
		return geminiAsides[record.Type] || record.Type == "" && isBookkeeping
	}
	t.at(record.Timestamp)
	t.answered()
	for _, made := range record.Calls {
		var what name
		// The name is ambiguous and may be shortened, but the label is "TOOL (SERVER MCP Server)".
		label, isLabelled := strings.CutSuffix(made.DisplayName, " MCP Server)")
		switch tool, server, _ := strings.Cut(label, " ("); {
		case isLabelled && server != "":
			what = name{kind: splitTool, server: server, tool: tool}.dispatching(made.Args)
		case strings.HasPrefix(made.Name, "mcp_"):
			what = name{kind: geminiTool, tool: strings.TrimPrefix(made.Name, "mcp_")}.dispatching(made.Args)
		case made.Name == "activate_skill":
			what = name{kind: skillUse, tool: argument(made.Args, "name")}
		case strings.Contains(made.Name, "_mcp_resource"):
			what = geminiResource(made.Args)
		default:
			continue
		}
		t.at(record.Timestamp)
		c := t.called(made.ID, what)
		t.at(made.Timestamp)
		t.finish(c, made.Result)
	}
	return true
}

// geminiResource takes the server from an argument, or from an address of the form SERVER:URI.
func geminiResource(arguments jsontext.Value) name {
	server, _, _ := strings.Cut(argument(arguments, "uri"), ":")
	return name{kind: otherUse, server: cmp.Or(argument(arguments, "serverName"), strings.Clone(server))}
}
