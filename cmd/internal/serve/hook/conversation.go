package hook

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These folders hold the state that one run of the hook keeps for the next.
const (
	conversationsFolder = "conversations"
	verdictsFolder      = "servers"
	startsFolder        = "starts"
)

// keptFor says how long a file stays in each once it is no longer written.
var keptFor = map[string]time.Duration{conversationsFolder: 90 * day, verdictsFolder: 2 * day, startsFolder: 90 * day}

const (
	day = 24 * time.Hour
	// mostAnswers is how many calls are remembered by their id, for a hook that fires again.
	mostAnswers = 64
)

func digestOf(parts ...any) string {
	text, _ := jsonio.EncodeStable(parts) // they are plain data
	return fmt.Sprintf("%.16x", sha256.Sum256(text))
}

func statePath(folder, name string) (string, error) {
	return store.UserFile(filepath.Join("hook", folder, name))
}

// cleanUp leaves the few locks that all conversations share.
func cleanUp() {
	for folder, kept := range keptFor {
		path, _ := statePath(folder, "")
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			isShared := folder == conversationsFolder && filepath.Ext(entry.Name()) == ".lock"
			if info, err := entry.Info(); err == nil && !isShared && time.Since(info.ModTime()) > kept {
				_ = os.Remove(filepath.Join(path, entry.Name()))
			}
		}
	}
}

// conversation records what a client was allowed to do in one conversation. It holds no argument and no result.
type conversation struct {
	Version int               `json:"version"`
	Calls   []sdk.EarlierCall `json:"calls"`
	Answers []answered        `json:"answers"`

	path   string
	unlock func()
}

const conversationVersion = 1

// answered is a call with an id. Known is what [conversation.known] gave just after it.
type answered struct {
	Call    string  `json:"call"`
	Known   int     `json:"known"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
}

// openConversation locks out the conversation's other hooks until it is unlocked.
// Requests that name no conversation share one for each folder and day.
func openConversation(ctx context.Context, request Request) (c *conversation, err error) {
	name := digestOf(request.Client, request.Conversation)
	if request.Conversation == "" {
		name = digestOf(request.Client, request.Dir, time.Now().Format(time.DateOnly))
	}
	c = &conversation{}
	if c.path, err = statePath(conversationsFolder, name+".json"); err != nil {
		return nil, err
	}
	if c.unlock, err = store.LockFile(ctx, filepath.Join(filepath.Dir(c.path), name[:2]+".lock")); err != nil {
		return nil, fmt.Errorf("cannot lock this conversation's history: %w; check the permissions of %s", err, filepath.Dir(c.path))
	}
	text, err := os.ReadFile(c.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		cleanUp()
		c.Version = conversationVersion
		return c, nil
	case err == nil && jsonio.Decode(text, c) == nil && c.Version == conversationVersion && c.Calls != nil:
		return c, nil
	}
	c.unlock()
	return nil, fmt.Errorf("%s: this conversation's history is damaged or cannot be read; start a new conversation", c.path)
}

// known grows whenever the history holds another tool or capability.
func (c *conversation) known() (count int) {
	for _, call := range c.Calls {
		count += 1 + len(call.Capabilities)
	}
	return count
}

// answerTo returns nil for a call that is new, or has no id.
func (c *conversation) answerTo(call string) *answered {
	if i := slices.IndexFunc(c.Answers, func(earlier answered) bool { return earlier.Call == call }); i >= 0 {
		return &c.Answers[i]
	}
	return nil
}

func (c *conversation) save(call string, answer Answer) error {
	if c.Answers = slices.DeleteFunc(c.Answers, func(earlier answered) bool { return earlier.Call == call }); call != "" {
		c.Answers = append(c.Answers[max(0, len(c.Answers)+1-mostAnswers):], answered{call, c.known(), answer.Verdict, answer.Reason})
	}
	return store.Write(c.path, jsonio.Encode(c), 0o600)
}
