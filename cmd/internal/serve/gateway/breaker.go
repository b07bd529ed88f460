package gateway

import (
	"fmt"
	"time"
)

const breakerPause = time.Minute

// breakerKey tells apart the modern clients of one user, who share a session on HTTP, as far as their names do.
type breakerKey struct{ server, client string }

// breaker counts one client's timeouts on one start of a server, so that its hung calls cost no other client anything.
type breaker struct {
	conn        *conn
	timeouts    int
	pausedUntil time.Time
}

func (x *exchange) checkBreaker(c *conn) error {
	x.session.mutex.Lock()
	b := x.session.breakers[breakerKey{c.server.Name, x.client}]
	x.session.mutex.Unlock()
	if pause := time.Until(b.pausedUntil); b.conn == c && pause > 0 {
		timeouts := *c.server.BreakerThreshold
		left := pause.Round(time.Second)
		return fmt.Errorf("%s timed out %d times in a row, and gets no call for %s", c.server.Name, timeouts, left)
	}
	return nil
}

func (x *exchange) noteOutcome(c *conn, hasTimedOut bool) {
	x.session.mutex.Lock()
	defer x.session.mutex.Unlock()
	key := breakerKey{c.server.Name, x.client}
	b := x.session.breakers[key]
	if b.conn != c {
		b = breaker{conn: c}
	}
	if b.timeouts++; !hasTimedOut {
		b.timeouts = 0
	} else if b.timeouts == *c.server.BreakerThreshold {
		b.timeouts, b.pausedUntil = 0, time.Now().Add(breakerPause)
		x.session.gateway.Log.Warn("a server keeps timing out, and gets no call of this client for now", "server", c.server.Name)
		go c.reportIfHung()
	}
	if x.session.breakers[key] = b; b.timeouts == 0 && time.Now().After(b.pausedUntil) {
		delete(x.session.breakers, key)
	}
}
