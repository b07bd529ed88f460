package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const answerLimit = 10 * time.Minute

var errNoAnswer = errors.New("no answer came in time")

// exchange is a client's request until its last reply. A modern client repeats the request with each answer that it is asked for.
type exchange struct {
	// id joins its rows in the audit, and client is the name that the client gives itself.
	id, client string
	// config is the configuration by which the request is decided.
	config *Config
	// arguments are set for a call to a tool or a prompt.
	arguments sdk.RawJSON
	// wasAsked is true once a server has asked the client something, and wasAbandoned once its reply is no longer awaited.
	wasAsked, wasAbandoned atomic.Bool

	session      *session
	request      wire.Message
	params, meta jsonio.Object
	capabilities jsonio.Object
	isModern     bool
	life         context.Context
	cancel       context.CancelCauseFunc
	leg          atomic.Pointer[leg] // nil while the client is being asked
	speaking     sync.Mutex
}

// leg is the repetition of the request that awaits a reply.
type leg struct{ id, progressToken sdk.RawJSON }

func (s *session) begin(request wire.Message) {
	x := &exchange{session: s, config: s.gateway.config(), request: request, params: jsonio.ObjectOf(request.Params)}
	x.id = s.id + "-" + strconv.FormatInt(s.requests.Add(1), 10)
	x.meta = jsonio.ObjectOf(x.params["_meta"])
	revision := x.meta.Text(wire.VersionKey)
	if x.isModern = revision != "" && !wire.IsLegacy(revision); x.isModern {
		x.capabilities, x.client = jsonio.ObjectOf(x.meta[wire.CapabilitiesKey]), x.nameOf(x.meta[wire.ClientKey])
	}
	switch state := x.params.Text("requestState"); {
	case x.isModern && revision != wire.Modern:
		s.send(request.UnsupportedVersion(revision))
		return
	case x.isModern && x.meta[wire.CapabilitiesKey] == nil:
		s.send(request.Refusal(wire.CodeInvalidParams, "the request's _meta has no client capabilities"))
		return
	case state != "":
		if repetition := s.paused.Take(x.params["requestState"]); repetition != nil {
			repetition <- request
		} else {
			s.send(request.Refusal(wire.CodeInvalidParams, "this requestState is unknown, used or too old; start the request again"))
		}
		return
	case request.Method == wire.MethodInitialize:
		x.capabilities, x.client = jsonio.ObjectOf(x.params["capabilities"]), x.nameOf(x.params["clientInfo"])
	}
	s.mutex.Lock()
	if request.Method == wire.MethodInitialize {
		s.capabilities, s.client = x.capabilities, x.client
	} else if !x.isModern {
		x.capabilities, x.client = s.capabilities, s.client
	}
	s.mutex.Unlock()
	x.noteCapabilities()
	x.life, x.cancel = context.WithCancelCause(s.life)
	x.startLeg(request.ID, x.meta)
	s.gateway.serving.start(func() {
		defer x.cancel(nil)
		defer func() {
			if fault := recover(); fault != nil {
				s.gateway.Log.Error("internal error, please report it", "error", fault)
				x.finish(request.Refusal(wire.CodeInternalError, "internal error in the gateway"))
			}
		}()
		x.finish(x.serve())
	})
	// Over stdio the caller next blocks its thread in a read. After a yield, the request need not wait for another thread.
	runtime.Gosched()
}

func (x *exchange) nameOf(clientInfo sdk.RawJSON) string {
	client := jsonio.ObjectOf(clientInfo)
	return fmt.Sprintf("%.100s", x.config.Guard.Masker.Text(strings.TrimSpace(client.Text("name")+" "+client.Text("version"))))
}

func (x *exchange) startLeg(id sdk.RawJSON, meta jsonio.Object) {
	x.leg.Store(&leg{id, meta["progressToken"]})
	x.session.open.Add(id, x)
}

// endLeg sends a reply, unless the client has cancelled or is not waiting for one.
func (x *exchange) endLeg(reply wire.Message) {
	ended := x.leg.Swap(nil)
	if ended == nil {
		return
	}
	x.session.open.Take(ended.id)
	if reply.ID = ended.id; !errors.Is(context.Cause(x.life), errCancelled) {
		x.session.send(reply)
	}
}

func (x *exchange) finish(reply wire.Message) {
	if x.isModern && len(reply.Result) > 0 {
		reply.Result = wire.AsModern(x.request.Method, reply.Result)
	}
	x.speaking.Lock()
	defer x.speaking.Unlock()
	x.endLeg(reply)
}

var capabilityFor = map[string]string{"elicitation/create": "elicitation", "sampling/createMessage": "sampling", methodRoots: "roots"}

// ask puts a question to the client. A modern one gets it as a result, and answers by repeating its request.
// Only the answer is taken from that repetition, so what was approved is what runs.
func (x *exchange) ask(method string, params sdk.RawJSON) (sdk.RawJSON, error) {
	if x.capabilities[capabilityFor[method]] == nil {
		return nil, fmt.Errorf("the client does not support %.60s", method)
	}
	if !x.isModern {
		return x.session.ask(x.life, method, params)
	}
	x.speaking.Lock()
	defer x.speaking.Unlock()
	state, question := jsonio.Encode(rand.Text()), jsonio.Object{"method": jsonio.Encode(method)}
	if question["params"] = params; params == nil {
		question["params"] = empty
	}
	repetition := make(chan wire.Message, 1)
	x.session.paused.Add(state, repetition)
	defer x.session.paused.Take(state)
	x.endLeg(wire.Message{Result: jsonio.Encode(map[string]any{
		"resultType": "input_required", "requestState": state, "inputRequests": map[string]any{"question": question},
	})})
	select {
	case repeated := <-repetition:
		x.startLeg(repeated.ID, repeated.Meta())
		if answer := jsonio.ObjectOf(jsonio.ObjectOf(repeated.Params)["inputResponses"])["question"]; answer != nil {
			return answer, nil
		}
		return nil, errors.New("the client repeated its request without the answer")
	case <-time.After(answerLimit):
		return nil, errNoAnswer
	case <-x.life.Done():
		return nil, context.Cause(x.life)
	}
}

// forward has a server answer, and relays the questions that a modern one puts in its results.
func (x *exchange) forward(s *server, method string, params jsonio.Object) wire.Message {
	const mostRounds = 20
	s, err := s.use()
	if err != nil {
		return x.request.Refusal(wire.CodeInternalError, err.Error())
	}
	defer s.inUse.Done()
	for range mostRounds {
		c, err := s.connection(x.life)
		if err == nil {
			err = x.checkBreaker(c)
		}
		if err != nil {
			return x.request.Refusal(wire.CodeInternalError, err.Error())
		}
		reply, err := c.request(x.life, method, params, x)
		if x.noteOutcome(c, errors.Is(err, errTimedOut)); err != nil {
			x.wasAbandoned.Store(true)
			return x.request.Refusal(wire.CodeInternalError, s.Name+": "+err.Error())
		}
		var pause struct {
			Type      string                  `json:"resultType"`
			Questions map[string]wire.Message `json:"inputRequests"`
			State     sdk.RawJSON             `json:"requestState"`
		}
		if !c.isModern() || jsonio.Decode(reply.Result, &pause) != nil || pause.Type != "input_required" {
			return reply
		}
		answers := jsonio.Object{}
		for _, key := range slices.Sorted(maps.Keys(pause.Questions)) {
			x.wasAsked.Store(true)
			if answers[key], err = s.gateway.relayQuestion(pause.Questions[key], x.session, x.ask); err != nil {
				return x.request.Failure(err)
			}
		}
		if params["inputResponses"], params["requestState"] = jsonio.Encode(answers), pause.State; pause.State == nil {
			delete(params, "requestState")
		}
	}
	return x.request.Refusal(wire.CodeInternalError, s.Name+" keeps asking for input")
}
