// Package options holds the flags that the window and the CLI share.
package options

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"darkcosmos/discovery"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/game"
	"darkcosmos/internal/game/content"
	"darkcosmos/internal/lan/netif"
	"darkcosmos/internal/station"
	"darkcosmos/internal/version"
	"darkcosmos/lobby"
)

// Flags are the common flags, as typed.
type Flags struct {
	Name, DataDir, Config, Discovery, Relay string
	Sets, Interfaces                        []string
	JSON, Listed, Browser                   bool
	// Stderr takes the log. Without it that goes straight to os.Stderr.
	Stderr io.Writer
}

// Register adds the flags to a set.
func (f *Flags) Register(set *pflag.FlagSet) {
	set.StringVar(&f.Name, "name", "", "the pilot's name; for a host also the room's (default: this machine's name)")
	set.StringVar(&f.DataDir, "data-dir", "", "folder for the profile, replays and logs (default: the user's config folder)")
	set.StringVar(&f.Config, "config", "", "TOML `file` laid over the built-in content")
	set.StringArrayVar(&f.Sets, "set", nil, "one content value, as `KEY=VALUE` (repeatable)")
	set.StringVar(&f.Discovery, "discovery", "beacon,bonjour", "`list` of ways to announce and find hosts, or none")
	set.StringArrayVar(&f.Interfaces, "interface", nil, "listen and announce only on this interface (repeatable; lo keeps everything on this machine)")
	set.StringVar(&f.Relay, "relay", "", "`URL` of a relay for room codes; without one nothing leaves the LAN")
	set.BoolVar(&f.Listed, "relay-list", false, "have the relay show a hosted room, with its private addresses, to devices behind the same public address")
	set.BoolVar(&f.Browser, "browser", true, "as a host, serve the game to browsers on the TCP port of the same number")
	set.BoolVar(&f.JSON, "json", false, "print one JSON object a line")
}

// Resolve checks the flags and fills in the defaults. With an error in the content alone, the
// result is whole and has the built-in content, and the error is a *ContentError.
func (f *Flags) Resolve() (station.Options, error) {
	// The small socket buffers that quic-go warns of are plenty for rows, and players cannot act on it.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	o := station.Options{DataDir: f.DataDir, Log: slog.New(slog.NewTextHandler(cmp.Or[io.Writer](f.Stderr, os.Stderr), nil))}
	var err error
	if o.Name, err = CheckName(f.Name); err != nil {
		return o, err
	}
	if o.DataDir == "" {
		dir, err := os.UserConfigDir()
		if err != nil {
			return o, fmt.Errorf("There is no folder for settings (%w). Name one with --data-dir.", err)
		}
		o.DataDir = filepath.Join(dir, "darkcosmos")
	}
	if o.Discovery, err = f.discovery(o.Log); err != nil {
		return o, err
	}
	o.Listed, o.NoBrowser = f.Listed, !f.Browser
	if o.Relay, err = station.ParseRelay(f.Relay, f.Interfaces); err != nil {
		return o, err
	}
	if o.Content, err = content.Load(f.Config, f.Sets); err != nil {
		o.Content = content.Default()
		return o, &ContentError{err}
	}
	return o, nil
}

// RegisterDifficulty adds --difficulty to a set.
func RegisterDifficulty(set *pflag.FlagSet, flags *game.Flags) {
	set.Var(difficultyFlag{flags}, "difficulty", "easy, normal or hard")
}

type difficultyFlag struct{ flags *game.Flags }

func (difficultyFlag) Type() string { return "string" }

func (f difficultyFlag) String() string { return strings.ToLower(f.flags.Difficulty().String()) }

func (f difficultyFlag) Set(word string) error {
	var d game.Difficulty
	if err := d.UnmarshalText([]byte(word)); err != nil {
		return err
	}
	*f.flags = f.flags.With(d)
	return nil
}

// ContentError is a fault in --config or --set.
type ContentError struct{ error }

// CheckName cleans a pilot's name. An empty one becomes the machine's.
func CheckName(name string) (string, error) {
	if name = plaintext.Clean(name); name == "" && runtime.GOOS == "js" {
		return "Guest", nil // a page is not told the machine's name
	} else if name == "" {
		machine, _ := os.Hostname()
		machine, _, _ = strings.Cut(machine, ".")
		return cmp.Or(plaintext.Clip(machine, plaintext.MaxName), "Pilot"), nil
	}
	if length := utf8.RuneCountInString(name); length > plaintext.MaxName {
		return "", fmt.Errorf("The name has %d characters, and the limit is %d.", length, plaintext.MaxName)
	}
	return name, nil
}

func (f *Flags) discovery(log *slog.Logger) (discovery.Config, error) {
	config := discovery.Config{Interfaces: f.Interfaces, Log: log}
	none := false
	for word := range strings.SplitSeq(strings.ToLower(f.Discovery), ",") {
		switch strings.TrimSpace(word) {
		case "beacon":
			config.Beacon = true
		case "bonjour":
			config.Bonjour = true
		case "none":
			none = true
		default:
			return config, fmt.Errorf("--discovery takes beacon, bonjour or none, not %q.", word)
		}
	}
	if none && (config.Beacon || config.Bonjour) {
		return config, errors.New("--discovery none cannot be combined with beacon or bonjour.")
	}
	return config, netif.Check(f.Interfaces)
}

// Version is the answer to --version.
func Version() string {
	return fmt.Sprintf("%s (protocol %d, rules %d, channel %s, %s)", version.App, lobby.Protocol, game.RulesVersion, game.Channel, version.Platform)
}
