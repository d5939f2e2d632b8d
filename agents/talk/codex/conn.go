package codex

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
)

const (
	// maxMessage bounds one message from the server, which may hold several whole turns.
	maxMessage    = 256 << 20
	writePatience = 10 * time.Second
)

var errHungUp = errors.New("the connection to Codex closed")

// object is a JSON object that we send.
type object = map[string]any

// refusal is the server's answer to a call that it did not carry out.
type refusal string

func (r refusal) Error() string { return string(r) }

// conn is JSON-RPC over a WebSocket.
type conn struct {
	socket *websocket.Conn

	mu      sync.Mutex
	lastID  int64
	waiting map[int64]func(gjson.Result, error) // It is nil once the connection has closed.
}

func dial(ctx context.Context, socket string) (*conn, error) {
	transport := &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dialSocket(ctx, socket) },
	}
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}}
	opened, _, err := websocket.Dial(ctx, "ws://localhost/", options) //nolint:bodyclose // The library closes it.
	if err != nil {
		return nil, err
	}
	opened.SetReadLimit(maxMessage)
	return &conn{socket: opened, waiting: map[int64]func(gjson.Result, error){}}, nil
}

// listen passes on the server's notifications and requests until the connection closes. They and the
// answers to our calls are handled one at a time, in the server's order.
func (c *conn) listen(ctx context.Context, handle func(gjson.Result)) {
	defer c.hangUp()
	for {
		_, data, err := c.socket.Read(ctx)
		if err != nil {
			return
		}
		message := gjson.ParseBytes(data)
		if message.Get("method").Exists() {
			handle(message)
			continue
		}

		then := c.take(message.Get("id").Int())
		if then == nil {
			continue
		}
		if failure := message.Get("error"); failure.Exists() {
			then(gjson.Result{}, refusal(failure.Get("message").Str))
		} else {
			then(message.Get("result"), nil)
		}
	}
}

func (c *conn) take(id int64) func(gjson.Result, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	then := c.waiting[id]
	delete(c.waiting, id)
	return then
}

func (c *conn) hangUp() {
	_ = c.socket.CloseNow() // It may have closed already.
	c.mu.Lock()
	unanswered := c.waiting
	c.waiting = nil
	c.mu.Unlock()
	for _, then := range unanswered {
		then(gjson.Result{}, errHungUp)
	}
}

func (c *conn) write(message object) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), writePatience)
	defer cancel()
	return c.socket.Write(ctx, websocket.MessageText, data)
}

// start makes a call without waiting. Unless it returns an error, then gets the outcome on listen's goroutine.
func (c *conn) start(method string, params object, then func(gjson.Result, error)) error {
	c.mu.Lock()
	if c.waiting == nil {
		c.mu.Unlock()
		return errHungUp
	}
	c.lastID++
	id := c.lastID
	c.waiting[id] = then
	c.mu.Unlock()

	if c.write(object{"id": id, "method": method, "params": params}) != nil {
		_ = c.socket.CloseNow() // That ends listen, which tells then.
	}
	return nil
}

// call waits for the outcome, so it is not for listen's goroutine.
func (c *conn) call(ctx context.Context, method string, params object) (gjson.Result, error) {
	type outcome struct {
		result gjson.Result
		err    error
	}
	done := make(chan outcome, 1)
	if err := c.start(
		method,
		params,
		func(result gjson.Result, err error) { done <- outcome{result, err} },
	); err != nil {
		return gjson.Result{}, err
	}
	select {
	case got := <-done:
		return got.result, got.err
	case <-ctx.Done():
		return gjson.Result{}, ctx.Err()
	}
}

// greeting is the first call's parameters.
func greeting() object {
	return object{
		"clientInfo":   object{"name": "archipelago_terminal", "version": "1"},
		"capabilities": object{"experimentalApi": true},
	}
}
