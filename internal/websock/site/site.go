//go:build !js

// Package site is a host's HTTP side: the page's fixed files, and a WebSocket into its rooms. All of its work
// is done on goroutines of its own.
package site

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"darkcosmos/discovery"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/websock/direct"
	"darkcosmos/internal/websock/socket"
	"darkcosmos/transport"
)

// ControllerPage is where a phone becomes a gamepad, and ControllerSocket where that page connects.
const (
	ControllerPage   = "/controller"
	ControllerSocket = "/controller/socket"
)

// ErrNoPage is what a program lacks after a plain "go build".
var ErrNoPage = errors.New(`This build lacks the browser page, so only the app can join. Build it with "make".`)

// Config says what a Site serves, and to whom.
type Config struct {
	// Files are as page.Files returns them.
	Files      fs.FS
	Identity   transport.Identity
	Interfaces []string
	// Name is a public name of the host that browsers may use, or empty.
	Name string
	// Successive is for a room that can change hosts. A page that a former host served is then let in.
	Successive bool
	// Clients is how many the rooms can hold.
	Clients int
	// Wake is called, from any goroutine, when there is something to poll.
	Wake func()
	// Controllers runs the socket of a phone that is a gamepad, until it ends. Without it the site offers none.
	Controllers func(ws *socket.Socket, machine string)
}

// Site is a transport.Listener. Its methods belong to one goroutine, and only Close blocks.
type Site struct {
	config  Config
	guests  *direct.Listener
	files   func() (files, error)
	server  *http.Server
	ports   []net.Listener
	running sync.WaitGroup
	// A connection counts as a visit until it has proved a key. One that asks for a socket is a link from then on.
	visits, links, controllers *quota
}

// New listens nowhere yet.
func New(config Config) *Site {
	maxLinks := config.Clients + spareLinks
	s := &Site{
		config: config, guests: direct.NewListener(config.Identity, config.Wake),
		files:  sync.OnceValues(func() (files, error) { return loadFiles(config.Files, config.Controllers != nil) }),
		visits: newQuota(maxVisits, maxVisitsPerAddress), links: newQuota(maxLinks, maxLinks-spareLinks/2),
		controllers: newQuota(maxControllers, maxControllersPerAddress),
	}
	s.server = &http.Server{
		Handler: http.HandlerFunc(s.handle), ConnContext: withVisit, DisableGeneralOptionsHandler: true,
		ReadTimeout: requestTimeout, WriteTimeout: chunkTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeader,
		// What strangers send is no news for a player.
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug),
	}
	return s
}

// Listen serves at one more TCP port. Its error is whole sentences for the player.
func (s *Site) Listen(port int) error {
	listener, err := netif.ListenTCP(s.config.Interfaces, port)
	if netif.IsPortTaken(err) {
		return fmt.Errorf("TCP port %d is taken by another program, so browsers cannot join. The app still can. "+
			"Close that program and host again, or choose another port.", port)
	} else if err != nil {
		return fmt.Errorf("TCP port %d cannot be opened (%w), so browsers cannot join. The app still can.", port, err)
	}
	s.ports = append(s.ports, listener)
	s.running.Go(func() { _ = s.server.Serve(gate{listener, s.visits}) }) // it ends with Close
	return nil
}

// CheckPage returns ErrNoPage if the files lack it. The WebSocket works all the same.
func (s *Site) CheckPage() error {
	for _, name := range []string{index, index + ".gz"} {
		if _, err := fs.Stat(s.config.Files, name); err == nil {
			return nil
		}
	}
	return ErrNoPage
}

// SetRooms is as in discovery.Announcer.
func (s *Site) SetRooms(rooms []discovery.Room) { s.guests.SetRooms(rooms) }

// Accept implements transport.Listener.
func (s *Site) Accept() transport.Conn { return s.guests.Accept() }

// Close frees the ports at once, and then waits for closed connections to deliver their last words.
func (s *Site) Close() {
	_ = s.server.Close()
	for _, port := range s.ports {
		_ = port.Close() // the server may not have had it yet
	}
	s.guests.Close()
	s.running.Wait()
}

func (s *Site) handle(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Server", "darkcosmos") // the doctor looks for it
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", basePolicy)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		refuse(w, http.StatusMethodNotAllowed, "This Dark Cosmos host only serves its page.")
	case r.ContentLength != 0:
		refuse(w, http.StatusRequestEntityTooLarge, "This Dark Cosmos host only serves its page.")
	case !s.isOwnName(r.Host):
		refuse(w, http.StatusForbidden, "This Dark Cosmos host does not go by that name. Type the numbers on its screen.")
	case r.URL.Path == direct.Path:
		s.serveSocket(w, r, s.links, func(ws *socket.Socket, v *visit) { s.guests.Serve(ws, v.from.String(), v.release) })
	case r.URL.Path == ControllerSocket && s.config.Controllers != nil:
		s.serveSocket(w, r, s.controllers, func(ws *socket.Socket, v *visit) { s.config.Controllers(ws, v.from.String()) })
	default:
		s.serveFile(w, r)
	}
}

// refuse ends the connection too, so that the rest of a request is never read.
func refuse(w http.ResponseWriter, status int, sentence string) {
	w.Header().Set("Connection", "close")
	http.Error(w, sentence, status)
}

func (s *Site) serveSocket(w http.ResponseWriter, r *http.Request, limit *quota, serve func(*socket.Socket, *visit)) {
	if !s.admitsOrigin(r) {
		refuse(w, http.StatusForbidden, "Only this host's own page may connect.")
		return
	}
	v := visitOf(r)
	release, ok := limit.take(v.from)
	if !ok {
		refuse(w, http.StatusServiceUnavailable, "This host has too many connections. Try again later.")
		return
	}
	defer release()
	if ws, err := socket.Accept(w, r); err == nil {
		serve(ws, v)
	}
}
