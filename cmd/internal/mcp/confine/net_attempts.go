package confine

import (
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// maxAttempts counts hosts outside and ports of the loopback apart, so that a scan of ports hides no host.
	maxAttempts = 100
	// holdFor is how long an attempt waits for what would explain it.
	holdFor = 3 * time.Second
)

// attempts reports each denied use of the network once.
type attempts struct {
	tell func(sdk.Act)

	mutex sync.Mutex
	// seen has the acts that were reported or are waiting to be.
	seen           map[sdk.Act]bool
	held           []heldAct
	ownPorts       map[uint16]bool
	outside, local int
	ended          bool
}

type heldAct struct {
	act   sdk.Act
	local bool
	timer *time.Timer
}

func newAttempts(tell func(sdk.Act)) *attempts {
	return &attempts{tell: tell, seen: map[sdk.Act]bool{}, ownPorts: map[uint16]bool{}, ended: tell == nil}
}

// networkAct describes an attempt. A name comes from the confined program and may hold any bytes, so they are escaped.
func networkAct(host, detail string) sdk.Act {
	quoted := strconv.QuoteToASCII(host[:min(len(host), 255)])
	return sdk.Act{Kind: sdk.ActNetwork, Subject: quoted[1 : len(quoted)-1], Detail: detail}
}

func portText(port uint16) string { return strconv.Itoa(int(port)) }

// lookedUp notes a name. Its report waits, as the connection that usually follows also gives the port.
func (a *attempts) lookedUp(name string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	act := networkAct(name, "")
	if a.admit(act, &a.outside) {
		a.hold(act, false)
	}
}

// reached notes a connection or a datagram to a host outside.
func (a *attempts) reached(to endpoint) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	lookup, act := networkAct(to.host, ""), networkAct(to.host, portText(to.port))
	a.outside -= a.drop(func(held heldAct) bool { return held.act == lookup })
	if a.admit(act, &a.outside) {
		a.seen[lookup] = true
		a.tell(act)
	}
}

// refusedLocally notes a port of the loopback where nothing listened. Its report waits, as a program may be waiting for its own listener.
func (a *attempts) refusedLocally(to endpoint) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	act := networkAct(to.host, portText(to.port))
	// A client of localhost tries both of its addresses.
	again := slices.ContainsFunc(a.held, func(held heldAct) bool { return held.local && held.act.Detail == act.Detail })
	if !again && !a.ownPorts[to.port] && a.admit(act, &a.local) {
		a.hold(act, true)
	}
}

// end reports the acts that are still waiting. Nothing is reported after it.
func (a *attempts) end() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, held := range a.held {
		a.tell(held.act)
	}
	a.drop(func(heldAct) bool { return true })
	a.ended = true
}

func (a *attempts) admit(act sdk.Act, count *int) bool {
	if a.ended || a.seen[act] || *count >= maxAttempts {
		return false
	}
	a.seen[act] = true
	*count++
	return true
}

func (a *attempts) hold(act sdk.Act, local bool) {
	a.held = append(a.held, heldAct{act, local, time.AfterFunc(holdFor, func() {
		a.mutex.Lock()
		defer a.mutex.Unlock()
		if a.drop(func(held heldAct) bool { return held.act == act }) > 0 {
			a.tell(act)
		}
	})})
}

func (a *attempts) drop(matches func(heldAct) bool) int {
	before := len(a.held)
	a.held = slices.DeleteFunc(a.held, func(held heldAct) bool {
		if !matches(held) {
			return false
		}
		held.timer.Stop()
		return true
	})
	return before - len(a.held)
}
