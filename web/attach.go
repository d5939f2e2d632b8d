package web

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/web/internal/access"
)

const (
	// grantPatience is how long a socket may stay open without showing its grant.
	grantPatience    = 5 * time.Second
	maxOpeningBytes  = 1 << 10
	maxFrameBytes    = 64 << 10
	maxCols, maxRows = 1000, 500
)

// grant lets one device attach to one session, once. The device's sign-in fixes the origin.
type grant struct {
	device   *access.Device
	session  string
	Takeover bool
	Tab      string // The browser's name for the tab that asks.
}

func (g *gateway) issueGrant(c call, wanted grant) (any, error) {
	session, err := g.helper.Session(c.Context(), c.id())
	if err != nil {
		return nil, err
	}
	secret := rand.Text()
	wanted.device, wanted.session = c.device, session.ID
	g.grants.Put(secret, wanted)
	return map[string]string{"grant": secret}, nil
}

// notice is a text frame from the gateway. State is "attached", an Outcome, or a kind of error.
type notice struct {
	State   string `json:"state"`
	Message string `json:"message,omitempty"`
}

// order is a text frame from the browser. The first has the grant and a size; each later one a size or a count.
type order struct {
	Grant      string
	Cols, Rows int
	Drawn      int // Bytes of output that it has dealt with.
}

func (g *gateway) attach(w http.ResponseWriter, c call) {
	// The library's check of the origin is skipped, since admit has made a stricter one.
	socket, err := websocket.Accept(w, c.Request, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // It may be closed already.
	parting, err := g.bridge(c, socket)
	if err != nil {
		parting = notice{string(wire.KindOf(err)), err.Error()}
	}
	if tell(context.WithoutCancel(c.Context()), socket, parting) == nil {
		_ = socket.Close(websocket.StatusNormalClosure, "")
	}
}

func tell(ctx context.Context, socket *websocket.Conn, n notice) error {
	ctx, cancel := context.WithTimeout(ctx, grantPatience)
	defer cancel()
	text, _ := json.Marshal(n) // It holds only strings.
	return socket.Write(ctx, websocket.MessageText, text)
}

// redeem reads the first frame. A grant is spent by being shown, even at the wrong place.
func (g *gateway) redeem(c call, socket *websocket.Conn) (granted grant, opening order, _ error) {
	ctx, cancel := context.WithTimeout(c.Context(), grantPatience)
	defer cancel()
	socket.SetReadLimit(maxOpeningBytes)
	if _, text, err := socket.Read(ctx); err == nil && json.Unmarshal(text, &opening) == nil {
		granted, good := g.grants.Take(opening.Grant)
		good = good && granted.session == c.id()
		if good && granted.device.Origin == c.origin && granted.device.Life.Err() == nil {
			socket.SetReadLimit(maxFrameBytes)
			return granted, opening, nil
		}
	}
	return granted, opening, wire.Errorf(wire.Denied, "The grant is missing, spent, too old or for something else.")
}

// bridge joins the socket to a session, and returns why that ended.
func (g *gateway) bridge(c call, socket *websocket.Conn) (notice, error) {
	granted, opening, err := g.redeem(c, socket)
	if err != nil {
		return notice{}, err
	}
	ctx, cancel := c.whileSignedIn(granted.device)
	defer cancel()
	tab, leave := g.tabs.enter(ctx, granted)
	options := client.AttachOptions{
		Cols: min(opening.Cols, maxCols), Rows: min(opening.Rows, maxRows), Takeover: granted.Takeover,
	}
	terminal, err := g.helper.Attach(tab, granted.session, options)
	if err != nil {
		leave()
		return notice{}, err
	}
	defer terminal.Close()
	// A write to a dead socket can hold this function for a minute, and the tab's successor must not wait for that.
	context.AfterFunc(tab, func() {
		terminal.Close()
		leave()
	})
	if err := tell(ctx, socket, notice{State: "attached"}); err != nil {
		return notice{}, err
	}
	detached := relay(tab, socket, terminal)
	switch {
	case granted.device.Life.Err() != nil:
		return notice{}, signedOut(granted.device.Farewell())
	case tab.Err() != nil && ctx.Err() == nil:
		return notice{State: string(wire.TakenOver)}, nil
	case !detached || ctx.Err() != nil:
		return notice{State: string(wire.Lost)}, nil
	}
	outcome, err := terminal.Outcome(ctx)
	return notice{State: string(outcome)}, err
}

// tabs lets a tab that comes back replace its own old attachment, whose connection may be dead without our knowing.
type tabs struct {
	mu   sync.Mutex
	open map[tabKey]*openTab
}

type tabKey struct{ device, tab, session string }

type openTab struct {
	end  context.CancelFunc
	left chan struct{} // It is closed once the tab's terminal is.
}

// enter ends the tab's old attachment, and waits for that. The session would otherwise seem to be in use.
func (t *tabs) enter(ctx context.Context, granted grant) (_ context.Context, leave func()) {
	ctx, end := context.WithCancel(ctx)
	if granted.Tab == "" {
		return ctx, end
	}
	key := tabKey{granted.device.ID, granted.Tab, granted.session}
	own := &openTab{end: end, left: make(chan struct{})}

	t.mu.Lock()
	if t.open == nil {
		t.open = map[tabKey]*openTab{}
	}
	old := t.open[key]
	t.open[key] = own
	t.mu.Unlock()
	if old != nil {
		old.end()
		<-old.left
	}
	return ctx, func() {
		end()
		close(own.left)
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.open[key] == own {
			delete(t.open, key)
		}
	}
}
