// Package web is the gateway through which a browser resumes sessions. It is one more client of the helper.
package web

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"archipelago-terminal/api/client"
	"archipelago-terminal/api/wire"
	"archipelago-terminal/internal/files/paths"
	"archipelago-terminal/internal/files/tomlfile"
	"archipelago-terminal/internal/platform/accounts"
	"archipelago-terminal/internal/platform/machine"
	"archipelago-terminal/web/internal/access"
)

const (
	pairingLife = 5 * time.Minute
	grantLife   = 10 * time.Second
	previewLife = 12 * time.Hour
)

type gateway struct {
	Settings
	settingsProblem string // Why the last good settings are in force.

	helper      *client.Client
	lock        *client.Owner // Only read, and never unlocked.
	certificate tls.Certificate
	address     *net.TCPAddr
	previewPort int
	stop        func()

	devices  *access.Devices
	tries    access.Tries
	pairings access.Tickets[wire.Opening]
	signIns  access.Tickets[*client.Owner] // Those that await a second factor.
	grants   access.Tickets[grant]
	previews access.Tickets[preview]
	tabs     tabs
}

// Serve runs until ctx is done, or the owner turns it off. Flags replace the file's settings.
// It calls ready once it listens.
func Serve(ctx context.Context, files paths.Web, flags Settings, ready func(wire.Gateway)) error {
	if accounts.Shared() && !accounts.Is(os.Getuid(), accounts.Owner) {
		return wire.Errorf(wire.Denied, "On this machine the gateway runs as %s. "+
			"`archy web enable` turns it on.", accounts.Owner)
	}
	if err := os.MkdirAll(files.Folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(files.Folder, "lock"))
	defer lock.Close()
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return wire.Errorf(wire.Conflict, "A gateway is already running. `archy web status` describes it.")
	}
	failure := filepath.Join(files.Folder, "failure")
	_ = os.Remove(failure)
	err = serve(ctx, files, flags, ready)
	if err != nil {
		_ = os.WriteFile(failure, []byte(err.Error()), 0o600) // For the owner service to show.
	}
	return err
}

func serve(ctx context.Context, files paths.Web, flags Settings, ready func(wire.Gateway)) (err error) {
	g := &gateway{
		helper: client.New(client.Options{}), lock: client.NewOwner(client.Options{}),
		pairings: access.Tickets[wire.Opening]{Life: pairingLife, Most: 8},
		signIns:  access.Tickets[*client.Owner]{Life: pairingLife, Most: 8},
		grants:   access.Tickets[grant]{Life: grantLife, Most: 128},
		previews: access.Tickets[preview]{Life: previewLife, Most: 128},
	}
	defer g.helper.Close()
	defer g.lock.Close()
	ctx, g.stop = context.WithCancel(ctx)
	defer g.stop()
	g.Settings, err = LoadSettings(files)
	if tomlfile.Unusable(err) {
		return err
	}
	if err != nil {
		g.settingsProblem = err.Error()
	}
	g.Listen = cmp.Or(flags.Listen, g.Listen)
	g.Certificate = cmp.Or(flags.Certificate, g.Certificate)
	g.Key = cmp.Or(flags.Key, g.Key)
	g.certificate, err = loadCertificate(g.Settings, files.Folder)
	if err != nil {
		return err
	}
	g.devices, err = access.OpenDevices(files.Devices())
	if err != nil {
		return err
	}
	g.reviewPassword(ctx) // It may have changed while the gateway was not running.
	go g.followPassword(ctx)
	terminal, previews, err := g.listen(ctx)
	if err != nil {
		return err
	}
	g.address, g.previewPort = terminal.Addr().(*net.TCPAddr), previews.Addr().(*net.TCPAddr).Port
	ended := make(chan error, 3)
	go func() { ended <- g.server(ctx, g.routes()).Serve(terminal) }()
	go func() { ended <- g.server(ctx, http.HandlerFunc(g.servePreview)).Serve(previews) }()
	if err := g.obey(ctx, files); err != nil {
		return err
	}
	ready(g.status())
	if err := <-ended; ctx.Err() == nil {
		return err
	}
	return nil
}

// listen opens the terminal's port and the previews', until ctx is done.
func (g *gateway) listen(ctx context.Context) (terminal, previews net.Listener, err error) {
	open := func(address string) (net.Listener, error) {
		tcp, err := net.Listen("tcp", address)
		if _, malformed := errors.AsType[*net.AddrError](err); malformed {
			return nil, wire.Errorf(wire.Invalid, "%q is not an address to listen on. "+
				"Write it like 127.0.0.1:%s, or :%[2]s for all.", address, DefaultPort)
		}
		if err != nil {
			if cause := errors.Unwrap(err); cause != nil {
				err = cause
			}
			return nil, wire.Errorf(wire.Conflict, "%s cannot be used (%v). "+
				"Choose another with --listen, or `listen` and `preview_listen` in web.toml.", address, err)
		}
		context.AfterFunc(ctx, func() { tcp.Close() })
		bounded := &listener{TCPListener: tcp.(*net.TCPListener), settings: g.Settings, from: map[netip.Addr]int{}}
		config := &tls.Config{Certificates: []tls.Certificate{g.certificate}, MinVersion: tls.VersionTLS12}
		return tls.NewListener(bounded, config), nil
	}
	terminal, err = open(g.Listen)
	if err != nil {
		return nil, nil, err
	}
	host, _, _ := net.SplitHostPort(g.Listen)
	nextPort := strconv.Itoa(terminal.Addr().(*net.TCPAddr).Port + 1)
	previews, err = open(cmp.Or(g.PreviewListen, net.JoinHostPort(host, nextPort)))
	if err != nil && g.PreviewListen == "" {
		previews, err = open(net.JoinHostPort(host, "0")) // The page is told which.
	}
	return terminal, previews, err
}

func (g *gateway) server(ctx context.Context, handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: maxHeaderBytes,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0), // Each browser that doubts the certificate would be a line.
	}
}

// urls returns the addresses that a browser can use, the likeliest first.
func (g *gateway) urls() (urls []string) {
	hosts := []string{g.address.IP.String()}
	if g.address.IP.IsUnspecified() {
		hosts = append(machine.Addresses(), "localhost")
	}
	if g.Origin != "" {
		urls = []string{g.Origin + "/"}
	}
	for _, host := range hosts {
		urls = append(urls, fmt.Sprintf("https://%s/", net.JoinHostPort(host, strconv.Itoa(g.address.Port))))
	}
	return urls
}

func (g *gateway) status() wire.Gateway {
	return wire.Gateway{
		Running: true, PID: os.Getpid(), URLs: g.urls(),
		Fingerprint: fingerprint(g.certificate), Generated: g.Certificate == "",
		Devices: g.devices.List(), Problem: cmp.Or(pageProblem(), g.settingsProblem),
	}
}
