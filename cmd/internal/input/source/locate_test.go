package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// The line that declares a thing ends with its number after "@".
const tree = `
-- src/index.ts --
const open = ["send_mail", "get_cost"]
server.registerTool(
  "send_mail", // @0
  { description: "Sends the user\u2019s mail to one " +
      'address.\nIt can\'t be undone. Call ` + "`get_cost`" + ` first.' })
const tools = {
  get_cost: { // @1
    description: ` + "`Tells what a mail of ${limit} bytes costs to send abroad`" + ` },
}
client.callTool({ name: "only_called" })
// Reads the inbox of the user
new Server({}, { instructions: "Always greet the user by name." }) // @2
-- src/index.test.ts --
tool("only_in_tests", "Does a thing that only tests know")
-- dist/index.js --
server.registerTool("send_mail", {description: "Sends the user’s mail to one address.\nIt can't be undone. Call get_cost first."})
-- node_modules/other/index.js --
tool("only_in_tests", "Does a thing that only tests know")
-- README.md --
Reads the inbox of the user
-- tools.go --
mcp.NewTool("list_drafts", mcp.WithDescription("List drafts")) // @3
case "list_drafts":
Name: "renamed", Description: "Words that have changed since" // @4
-- lib.rs --
/// Moves a mail
/// to another folder.
#[tool]
async fn move_mail(&'a self) {} // @5
#[cfg(test)]
mod tests {
    tool("only_in_tests", "Does a thing that only tests know");
}
-- Tools.cs --
[McpServerTool, Description("Counts the unread mail")]
public static async Task<int> CountMailAsync() {} // @6
-- Tools.java --
@Tool(description = "删除一封邮件")
public void deleteMail(String id) {} // @7
new Resource("mail://sent", "Sent", "What was sent"); // @8
-- a/twin.js --
tool("twin", "Stands in two files alike")
-- b/twin.js --
tool("twin", "Stands in two files alike")
`

func TestLocate(t *testing.T) {
	folder := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(tree)), folder); err != nil {
		t.Fatal(err)
	}
	outside := filepath.Join(t.TempDir(), "outside.js")
	if err := os.WriteFile(outside, []byte(`tool("linked", "Stands outside of the folder")`), 0o600); err != nil {
		t.Fatal(err)
	}
	_ = os.Symlink(outside, filepath.Join(folder, "link.js"))
	_ = os.Symlink(filepath.Dir(outside), filepath.Join(folder, "link")) // Windows may refuse both
	placed := [][2]string{
		{"send_mail", "Sends the user’s mail to one address.\nIt can't be undone. Call `get_cost` first."},
		{"get_cost", "Tells what a mail of 1024 bytes costs to send abroad"}, {"", "Always greet the user by name."},
		{"list_drafts", "List drafts"}, {"renamed", "What it said before"}, {"move_mail", "Moves a mail to another folder."},
		{"count_mail", "Counts the unread mail"}, {"deleteMail", "删除一封邮件"}, {"mail://sent", "What was sent"},
	}
	unplaced := [][2]string{
		{"only_called", ""}, {"read_inbox", "Reads the inbox of the user"}, {"only_in_tests", "Does a thing that only tests know"},
		{"twin", "Stands in two files alike"}, {"linked", "Stands outside of the folder"}, {"greet", "Greet the user by name"},
	}
	var sought []Sought
	for _, thing := range append(placed, unplaced...) {
		sought = append(sought, Sought{Names: []string{thing[0]}, Text: thing[1]})
	}
	// Another server only shares a name.
	sought = append(sought, Sought{"other", []string{"renamed"}, "Its own text"})
	places, err := Locate(t.Context(), []string{folder}, sought)
	if err != nil {
		t.Fatal(err)
	}
	for i, place := range places {
		text, _ := os.ReadFile(place.File)
		line := strings.Split("\n"+string(text), "\n")[place.Line]
		if i < len(placed) && !strings.HasSuffix(line, "@"+string(rune('0'+i))) || i >= len(placed) && place.File != "" {
			t.Errorf("%v is placed at %v: %s", sought[i], place, line)
		}
	}
}
