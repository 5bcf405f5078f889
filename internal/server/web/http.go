package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/server/rooms"
)

const (
	// stuckAfter is how old the latest frame may be before the server counts as unhealthy.
	stuckAfter = 3 * time.Second
	// ioTimeout drops a browser that has stopped reading or writing.
	ioTimeout = 10 * time.Second
)

//go:embed page
var page embed.FS

// CheckAddress says what is wrong with a --http setting. An empty one is fine.
func CheckAddress(address string) error {
	_, port, err := net.SplitHostPort(address)
	if _, badPort := strconv.ParseUint(port, 10, 16); address != "" && (err != nil || badPort != nil) {
		return fmt.Errorf("--http is %q, and must be an address with a port, such as :8080 or 127.0.0.1:8080.", address)
	}
	return nil
}

// Serve answers at the address until stop is called. If this machine does not have that address
// yet, as before the network is up, it keeps trying.
func (b *Board) Serve(address string, interfaces []string, log *slog.Logger) (stop func(), err error) {
	if host, port, _ := net.SplitHostPort(address); netif.LoopbackOnly(interfaces) && (host == "" || net.ParseIP(host).IsUnspecified()) {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	listener, err := net.Listen("tcp", address)
	if _, unresolved := errors.AsType[*net.DNSError](err); unresolved || errors.Is(err, syscall.EADDRNOTAVAIL) {
		log.Warn("the page cannot be served yet, and is tried again each second", "error", err)
	} else if err != nil {
		return nil, fmt.Errorf("--http %s cannot be used: %w.", address, err)
	}
	server := &http.Server{
		Handler: b.Handler(), ReadTimeout: ioTimeout, WriteTimeout: ioTimeout, IdleTimeout: time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for listener == nil {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
				listener, _ = net.Listen("tcp", address) // the first failure is logged
			}
		}
		log.Info("serving the page", "url", pageURL(listener.Addr()), "listens", listener.Addr().String())
		_ = server.Serve(listener) // it ends with Close
	}()
	return func() {
		cancel()
		_ = server.Close()
	}, nil
}

// pageURL opens the page on this machine. Browsers refuse the address that stands for all.
func pageURL(listening net.Addr) string {
	host, port, _ := net.SplitHostPort(listening.String()) // a listener has both
	if net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// Handler serves the page and its data.
func (b *Board) Handler() http.Handler {
	files, _ := fs.Sub(page, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /metrics", promhttp.HandlerFor(b.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	mux.HandleFunc("GET /healthz", b.health)
	mux.HandleFunc("GET /snapshot", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, &b.latest.Load().Frame)
	})
	mux.HandleFunc("GET /snapshots", b.stream)
	mux.HandleFunc("GET /qr.svg", b.qr)
	mux.HandleFunc("GET /arena/{room}", b.arena)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy",
			"default-src 'self'; img-src 'self' data:; base-uri 'none'; require-trusted-types-for 'script'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the browser has gone
}

// health stays 200 without a database: play goes on, and a restart would lose the queued writes.
func (b *Board) health(w http.ResponseWriter, _ *http.Request) {
	f, code, status := b.latest.Load(), http.StatusOK, "ok"
	switch {
	case time.Since(f.at) > stuckAfter:
		code, status = http.StatusServiceUnavailable, "stuck"
	case f.Writes.Failure != nil:
		status = "no_database"
	}
	reply(w, code, map[string]any{
		"status": status, "players": f.Players, "kept_seats": f.KeptSeats, "rooms": len(f.Rooms), "writes_queued": f.Writes.Depth,
	})
}

func (b *Board) arena(w http.ResponseWriter, r *http.Request) {
	all := b.latest.Load().Rooms
	i := slices.IndexFunc(all, func(room rooms.Snapshot) bool { return room.ID == r.PathValue("room") })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	arena, rocks := all[i].Arena, [][3]int32{}
	for _, rock := range arena.Rocks {
		rocks = append(rocks, [3]int32{rock.X, rock.Y, rock.Radius})
	}
	reply(w, http.StatusOK, map[string]any{"id": arena.ID, "name": arena.Name, "width": arena.Width, "height": arena.Height, "rocks": rocks})
}
