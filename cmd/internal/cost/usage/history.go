// Package usage counts the calls of servers, tools and skills in the clients' transcripts and the gateway's audit.
//
// [Read] keeps names, times and counts, and no text of a conversation. [History.Join] matches those with a setup.
package usage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// DefaultPeriod is how far back a history reaches unless the user says.
const DefaultPeriod = 30 * 24 * time.Hour

// The clients whose transcripts can be read.
const (
	claudeCode = "claude-code"
	codex      = "codex"
	geminiCLI  = "gemini-cli"
)

// format says how one client keeps its transcripts.
type format struct {
	client string
	// home is the client's folder as discovery names it, and folders are those in it that hold transcripts at any depth.
	home    string
	folders []string
	// isTranscript and open take the path below such a folder, with slashes.
	isTranscript func(path string) bool
	open         func(t *transcript, folder, path string) (read func(record []byte) (isKnown bool))
}

var formats = []format{
	{claudeCode, "{claude}", []string{"projects"}, isClaudeTranscript, openClaude},
	{codex, "{codex}", []string{"sessions", "archived_sessions"}, isCodexTranscript, openCodex},
	{geminiCLI, "{gemini}", []string{"tmp"}, isGeminiTranscript, openGemini},
}

// Places say where a history is kept.
type Places struct {
	folders   []folder
	Databases []Database
	// SkipsResults leaves the tokens of the transcripts' results at 0, which halves the work.
	SkipsResults bool
}

type folder struct {
	*format
	path string
}

// Locate returns the folders of transcripts that exist. home is [discover.Configs.Folder].
func Locate(home func(name string) string) (places Places) {
	for i, format := range formats {
		for _, name := range format.folders {
			path := filepath.Join(home(format.home), name)
			if _, err := os.Stat(path); home(format.home) != "" && !errors.Is(err, fs.ErrNotExist) {
				places.folders = append(places.folders, folder{&formats[i], path})
			}
		}
	}
	return places
}

// AreEmpty is true if there is nothing to read.
func (p Places) AreEmpty() bool { return len(p.folders)+len(p.Databases) == 0 }

// History is what was offered and called since some time.
type History struct {
	Since, Until time.Time
	// Torn counts the records that are no JSON, and Unknown those of a shape that is not known.
	Torn, Unknown int
	// Unread says what could not be read.
	Unread []error

	skipsResults  bool
	mutex         sync.Mutex
	conversations map[[2]string]*conversation
	calls         map[uint64]*call
	seed          maphash.Seed
	names         map[name]*name
	// gaps holds the clients whose history was read only in part. Any tool may have been called in the unread part.
	gaps map[string]bool
	// written holds when each client last wrote to a transcript.
	written map[string]time.Time
	// offers lets the conversations share their lists, which are mostly the same.
	offers map[string]*offer
	// served holds what an audit knows of the names that a gateway shows.
	served map[string]name
}

// conversation is one conversation, together with those of its subagents.
type conversation struct {
	client, project string
	// first is the time of the model's first answer in the period, or zero.
	first time.Time
	// tools and skills are nil where the transcript does not say what was on offer.
	tools, skills *offer
	// isAudited is true for a gateway's session, which speaks only of the servers behind it.
	isAudited bool
}

type offer struct{ names []name }

// call is small, as a history may hold a million.
type call struct {
	*name
	in *conversation
	// began is when the model asked, and ended when the result came.
	began, ended instant
	tokens       int
}

// instant is a Unix time in milliseconds.
type instant int64

func (i instant) String() string { return time.UnixMilli(int64(i)).UTC().Format(time.RFC3339) }

// keep returns the key of a call, and interns its name to save memory.
func (h *History) keep(c *call, scope, id string) uint64 {
	if h.names[*c.name] == nil {
		h.names[*c.name] = c.name
	}
	c.name = h.names[*c.name]
	return maphash.Comparable(h.seed, [2]string{scope, id})
}

// Read never fails: what it cannot read is unknown.
func Read(ctx context.Context, places Places, since time.Time) *History {
	h := &History{
		Since: since, Until: time.Now(), conversations: map[[2]string]*conversation{}, calls: map[uint64]*call{},
		seed: maphash.MakeSeed(), names: map[name]*name{}, written: map[string]time.Time{},
		gaps: map[string]bool{}, offers: map[string]*offer{}, served: map[string]name{}, skipsResults: places.SkipsResults,
	}
	const mostReaders = 4 // each holds a line
	var readers errgroup.Group
	readers.SetLimit(min(runtime.GOMAXPROCS(0), mostReaders))
	for _, folder := range places.folders {
		h.walk(ctx, folder, "", func(path string, modified time.Time) {
			if modified.After(h.written[folder.client]) {
				h.written[folder.client] = modified
			}
			readers.Go(func() error {
				h.readFile(ctx, folder, path, modified)
				return nil
			})
		})
	}
	_ = readers.Wait()
	for _, database := range places.Databases {
		h.readAudit(ctx, database)
	}
	slices.SortFunc(h.Unread, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return h
}

// walk follows links, as users keep these folders on other disks. A limit on the depth stops a cycle of links.
func (h *History) walk(ctx context.Context, in folder, below string, visit func(path string, modified time.Time)) {
	const deepest, clockSkew = 6, 24 * time.Hour
	entries, err := os.ReadDir(filepath.Join(in.path, below))
	h.noteUnread(in.client, err)
	for _, entry := range entries {
		path := strings.TrimPrefix(below+"/"+entry.Name(), "/")
		if ctx.Err() != nil || entry.Type().IsRegular() && !in.isTranscript(path) {
			continue
		}
		switch info, err := os.Stat(filepath.Join(in.path, path)); {
		case err != nil:
			h.noteUnread(in.client, err)
		case info.IsDir() && strings.Count(path, "/") < deepest:
			h.walk(ctx, in, path, visit)
		// No record is newer than its file.
		case info.Mode().IsRegular() && in.isTranscript(path) && info.ModTime().Add(clockSkew).After(h.Since):
			visit(path, info.ModTime())
		}
	}
}

// noteUnread records a file that could not be read, unless its client has just removed it.
func (h *History) noteUnread(client string, err error) {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.gaps[client] = true
	h.Unread = append(h.Unread, fmt.Errorf("%w; until it can be read, what is unused in %s is unknown", err, client))
}

func (h *History) readFile(ctx context.Context, in folder, path string, modified time.Time) {
	file := filepath.Join(in.path, path)
	defer func() { // in the background, a panic would leave the servers running
		if fault := recover(); fault != nil {
			h.noteUnread(in.client, fmt.Errorf("%s: internal error, please report it: %v", file, fault))
		}
	}()
	t := &transcript{since: h.Since, skipsResults: h.skipsResults, now: modified, calls: map[string]*call{}}
	t.handOver = func(t *transcript) { h.add(in.client, cmp.Or(t.session, file), t) }
	err := t.readRecords(ctx, file, in.open(t, in.path, path))
	h.noteUnread(in.client, err)
	t.handOver(t)
}

func (h *History) add(client, session string, t *transcript) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.Torn, h.Unknown = h.Torn+t.torn, h.Unknown+t.unknown
	key := [2]string{client, session}
	c := cmp.Or(h.conversations[key], &conversation{client: client})
	h.conversations[key] = c
	if c.project == "" || !t.isSubagent && t.project != "" {
		c.project = t.project
	}
	if c.first.IsZero() || !t.first.IsZero() && t.first.Before(c.first) {
		c.first = t.first
	}
	c.tools, c.skills = h.joined(c.tools, t.tools), h.joined(c.skills, t.skills)
	for id, next := range t.calls {
		// A fork repeats the calls of its parent, in a file of its own. Some models number their calls anew in each conversation.
		key := h.keep(next, client, id+" "+next.identity())
		next.in = c
		if known := h.calls[key]; known != nil {
			next = earlier(known, next)
		}
		h.calls[key] = next
	}
}

func earlier(a, b *call) *call {
	if cmp.Or(cmp.Compare(b.began, a.began), strings.Compare(b.in.project, a.in.project)) < 0 {
		a, b = b, a
	}
	a.tokens = max(a.tokens, b.tokens)
	return a
}

func (h *History) joined(known *offer, more map[name]bool) *offer {
	if more == nil {
		return known
	}
	for _, name := range cmp.Or(known, &offer{}).names {
		more[name] = true
	}
	names := slices.SortedFunc(maps.Keys(more), func(a, b name) int {
		return cmp.Or(strings.Compare(a.server, b.server), strings.Compare(a.tool, b.tool))
	})
	var key strings.Builder
	for _, name := range names {
		key.WriteString(string(rune(name.kind)) + name.server + "\n" + name.tool + "\n")
	}
	if h.offers[key.String()] == nil {
		h.offers[key.String()] = &offer{names}
	}
	return h.offers[key.String()]
}

// IsEmpty is true if nothing happened in the period.
func (h *History) IsEmpty() bool {
	for _, c := range h.conversations {
		if !c.first.IsZero() {
			return false
		}
	}
	return len(h.calls) == 0
}
