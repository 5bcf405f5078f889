package server

import (
	"cmp"
	"fmt"
	"math"
	"net/netip"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/server/auth"
	"darkcosmos/internal/server/store"
)

// variables names the environment variable behind each flag.
var variables = map[string]string{
	"port": "GAMESERVER_PORT", "max-clients": "GAMESERVER_MAX_CLIENTS", "name": "GAMESERVER_NAME", "host": "GAMESERVER_HOST",
	"db": "GAMESERVER_DB", "record-inputs": "GAMESERVER_RECORD_INPUTS", "default-spawn": "GAMESERVER_DEFAULT_SPAWN",
	"audit-spawns": "GAMESERVER_AUDIT_SPAWNS", "http": "GAMESERVER_HTTP",
	"jwt-secret": "JWT_SECRET", "jwt-issuer": "JWT_ISSUER", "jwt-audience": "JWT_AUDIENCE",
}

// ApplyEnvironment gives each flag of the set that was not typed the value of its variable.
func ApplyEnvironment(set *pflag.FlagSet, lookup func(string) (string, bool)) (err error) {
	set.VisitAll(func(f *pflag.Flag) {
		name := variables[f.Name]
		value, present := lookup(name)
		// The secret is taken as it is: other services sign with the same bytes, and an empty one
		// is a mistake that must not open the server to all.
		if f.Name != "jwt-secret" {
			value = strings.TrimSpace(value)
			present = value != ""
		}
		if present && !f.Changed && set.Set(f.Name, value) != nil {
			err = cmp.Or(err, fmt.Errorf("%s is %q, and must be %s.", name, value, map[string]string{"int": "a whole number", "bool": "1 or 0"}[f.Value.Type()]))
		}
	})
	return err
}

// named words a setting by both of its names.
func named(flag string) string { return fmt.Sprintf("--%s (%s)", flag, variables[flag]) }

func usage(flag, text string) string { return text + " [" + variables[flag] + "]" }

// Database is the setting that says where the data is.
type Database struct{ source string }

// Register adds its flag.
func (d *Database) Register(set *pflag.FlagSet) {
	set.StringVar(&d.source, "db", "", usage("db", "SQLite path or PostgreSQL URL (default: server.db in the data folder)"))
}

// Open opens the database.
func (d *Database) Open(dataDir string, mode store.Mode) (*store.Store, error) {
	return store.Open(cmp.Or(d.source, filepath.Join(dataDir, "server.db")), mode)
}

// SignIn are the settings for tokens.
type SignIn struct {
	set                      *pflag.FlagSet
	secret, issuer, audience string
}

// Register adds their flags.
func (s *SignIn) Register(set *pflag.FlagSet) {
	s.set = set
	set.StringVar(&s.secret, "jwt-secret", "", usage("jwt-secret", "32 bytes or more; makes sign-in required. Other users of this machine can see a flag, so prefer the variable"))
	set.StringVar(&s.issuer, "jwt-issuer", "DarkCosmos", usage("jwt-issuer", "the tokens' iss"))
	set.StringVar(&s.audience, "jwt-audience", "DarkCosmosClient", usage("jwt-audience", "the tokens' aud"))
}

// Keys returns nil if no secret is set.
func (s *SignIn) Keys() (*auth.Keys, error) {
	switch {
	case !s.set.Changed("jwt-secret"):
		return nil, nil
	case s.issuer == "" || s.audience == "":
		return nil, fmt.Errorf("%s and %s cannot be empty.", named("jwt-issuer"), named("jwt-audience"))
	}
	return auth.NewKeys(s.secret, s.issuer, s.audience)
}

// DefaultSpawn is the setting for where a ship goes when no open space is near.
type DefaultSpawn struct{ text string }

// Register adds its flag.
func (d *DefaultSpawn) Register(set *pflag.FlagSet) {
	set.StringVar(&d.text, "default-spawn", "", usage("default-spawn", "`x,y` where a ship goes when no open space is near"))
}

// Apply returns the content with the setting in it.
func (d *DefaultSpawn) Apply(c *content.Content) (*content.Content, error) {
	if d.text == "" {
		return c, nil
	}
	changed := *c
	x, y, _ := strings.Cut(d.text, ",")
	for field, text := range map[*int32]string{&changed.Spawn.FallbackX: x, &changed.Spawn.FallbackY: y} {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if inRange := value >= 0 && value <= content.MaxSide; err != nil || !inRange {
			return nil, fmt.Errorf("%s is %q, and must be x,y with each from 0 to %d, such as 400,300.", named("default-spawn"), d.text, content.MaxSide)
		}
		*field = int32(math.Round(value))
	}
	return &changed, nil
}

// Settings are those of a running server, besides the flags that all commands share.
type Settings struct {
	Database
	SignIn
	DefaultSpawn
	// Port 0 is the default, or another if that is taken.
	Port, MaxClients, Pilots int
	Ticks                    uint32
	Seed                     *uint64
	Flags                    game.Flags
	Host, RecordInputs, HTTP string
	AuditSpawns              bool
}

// maxClients is far past what one machine serves.
const maxClients = 10_000

// Register adds their flags.
func (s *Settings) Register(set *pflag.FlagSet) {
	s.Database.Register(set)
	s.SignIn.Register(set)
	s.DefaultSpawn.Register(set)
	set.IntVar(&s.Port, "port", 0, usage("port", "UDP and TCP port (default: 7777, or another if that is taken)"))
	set.IntVar(&s.MaxClients, "max-clients", 100, usage("max-clients", "most pilots and spectators at once"))
	set.StringVar(&s.Host, "host", "", usage("host", "the `address` to advertise (default: this machine's own)"))
	set.StringVar(&s.RecordInputs, "record-inputs", "", usage("record-inputs", "write a replay of each run to this `folder`"))
	set.BoolVar(&s.AuditSpawns, "audit-spawns", false, usage("audit-spawns", "log an audit at the start"))
	set.StringVar(&s.HTTP, "http", "", usage("http", "serve /healthz, /metrics and the big screen's page at this `address`, such as :8080"))
	set.IntVar(&s.Pilots, "pilots", 1, "start a room when all in it, and at least this many, are ready")
	set.Uint32Var(&s.Ticks, "ticks", 0, "end each run at this tick")
}

var hostName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,253}(:[0-9]{1,5})?$`)

// advertised returns the Host setting as players should type it, or "" without one.
func advertised(host string, port int) (string, error) {
	if addr, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		if addr.IsUnspecified() {
			return "", nil // "any address" is what a server does anyway
		}
		return netip.AddrPortFrom(addr, uint16(port)).String(), nil
	}
	_, notAddrPort := netip.ParseAddrPort(host)
	switch {
	case host == "" || notAddrPort == nil:
		return host, nil
	case !hostName.MatchString(host):
		return "", fmt.Errorf("%s is %q, and must be an IP address or a host name, with or without a port.", named("host"), host)
	case strings.Contains(host, ":"):
		return host, nil
	}
	return fmt.Sprintf("%s:%d", host, port), nil
}

func checkRange(name string, value, low, high int) error {
	if value < low || value > high {
		return fmt.Errorf("%s must be from %d to %d, not %d.", name, low, high, value)
	}
	return nil
}
