package export

import (
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
)

// Discord takes 6,000 characters in a message, and Slack 3,000 in a block. Bytes are never fewer, however those are counted.
const (
	eventsInMessage = 5
	longestText     = 1100
)

// chatMarks takes away what could end a block of code, or start a link or a mention.
var chatMarks = strings.NewReplacer("`", "'", "<", "‹", ">", "›", "://", ": //", "@", "＠")

func (w Webhook) chatText(e *entry) string {
	lines := w.lines(e)
	if w.WithArguments && e.Arguments != nil {
		lines = append(lines, "Arguments: "+inert.Line(string(e.Arguments)))
	}
	text := chatMarks.Replace(strings.Join(lines, "\n"))
	if len(text) > longestText {
		return strings.ToValidUTF8(text[:longestText], "") + "…"
	}
	return text
}

// slackMessage has only our own words in text, which Slack reads as markup.
func (w Webhook) slackMessage(batch []*entry) object {
	summary := title(batch[0])
	if len(batch) > 1 {
		summary += fmt.Sprintf(", and %d more", len(batch)-1)
	}
	var blocks []object
	for _, e := range batch {
		text := object{"type": "plain_text", "emoji": false, "text": title(e) + "\n" + w.chatText(e)}
		blocks = append(blocks, object{"type": "section", "text": text})
	}
	return object{"text": summary, "blocks": blocks, "unfurl_links": false, "unfurl_media": false}
}

var discordColors = map[string]int{"high": 0xD1242F, "medium": 0xD4A72C, "low": 0x6E7781}

// discordMessage uses a block of code, the one place where Discord makes no markup.
func (w Webhook) discordMessage(batch []*entry) object {
	var embeds []object
	for _, e := range batch {
		block := "```\n" + w.chatText(e) + "\n```"
		embeds = append(embeds, object{"title": title(e), "description": block, "color": discordColors[severity(e)]})
	}
	return object{"embeds": embeds, "allowed_mentions": object{"parse": []string{}}}
}
