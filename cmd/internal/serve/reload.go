package serve

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

const reloadInterval = 500 * time.Millisecond

// reloadOnChange waits until a changed file has been the same at two checks in a row, so that it does not take one that is half written.
func (g *gatewayRun) reloadOnChange(ctx context.Context) {
	if info, err := os.Stat(g.Gateway); err != nil || !info.Mode().IsRegular() {
		return
	}
	tried, seen := g.config.File.Text, g.config.File.Text
	for {
		select {
		case <-time.After(reloadInterval):
		case <-ctx.Done():
			return
		}
		text, _ := textfile.Read(g.Gateway) // reload says what is wrong
		if bytes.Equal(text, seen) && !bytes.Equal(text, tried) {
			tried = text
			if err := g.reload(ctx); ctx.Err() == nil {
				g.gateway.NoteReload(err)
			}
		}
		seen = text
	}
}

func (g *gatewayRun) reload(ctx context.Context) error {
	next, err := g.prepare(ctx)
	switch {
	case err != nil:
		return err
	case len(next.File.Servers)+len(next.File.Off) == 0:
		return fmt.Errorf("%s has no server; add a [[servers]] table", g.Gateway)
	case next.File.Spine.AuditDB != g.config.File.Spine.AuditDB:
		return fmt.Errorf("%s names another audit_db, which cannot change while calls are recorded; restart the gateway", g.Gateway)
	}
	g.apply(next)
	return nil
}
