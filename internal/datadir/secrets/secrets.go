// Package secrets keeps what proves who a device is: its key, its seat tickets and its sign-in tokens.
package secrets

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/session"
	"darkcosmos/transport"
)

// secrets is the content of secrets.toml.
type secrets struct {
	Identity secret `toml:"identity"`
	// Tickets are newest first.
	Tickets []heldTicket `toml:"tickets"`
}

type heldTicket struct {
	Room   string `toml:"room"` // its id in hex, which may not fit a TOML integer
	Pilot  string `toml:"pilot"`
	Ticket secret `toml:"ticket"`
}

func (t heldTicket) room() uint64 {
	id, _ := strconv.ParseUint(t.Room, 16, 64) // 0 is no room's id
	return id
}

type secret [32]byte

func (s secret) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

func (s *secret) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(s)) {
		return errors.New("a secret must have 64 hex digits")
	}
	_, err := hex.Decode(s[:], text)
	return err
}

func secretsFile(dataDir string) datafile.File[secrets] {
	file := datafile.File[secrets]{
		Path: filepath.Join(dataDir, "secrets.toml"), Format: 1, Default: func() secrets { return secrets{} },
	}
	// A server's saved runs and its pilots' tokens hang on its identity, so no command may replace that.
	if locks, _ := fs.Glob(os.DirFS(dataDir), "server-*.lock"); len(locks) > 0 {
		file.Irreplaceable, file.Check = true, hasIdentity
	}
	return file
}

func hasIdentity(s *secrets) error {
	if s.Identity == (secret{}) {
		return errors.New("the identity is missing")
	}
	return nil
}

// ServerLock is the file that a server of that name holds while it runs. Once it exists, a damaged
// secrets.toml is a *datafile.DamagedError, and stays in place.
func ServerLock(dataDir, name string) string {
	return filepath.Join(dataDir, fmt.Sprintf("server-%x.lock", session.Checksum([]byte(name))))
}

// LoadIdentity returns a data folder's identity, and makes one on first use. The identity is
// good to use even with an error, though others may not know it again.
func LoadIdentity(dataDir string) (transport.Identity, error) {
	file := secretsFile(dataDir)
	stored, loadErr := file.Load()
	if stored.Identity != (secret{}) {
		return transport.Identity(stored.Identity), nil
	}
	identity := transport.NewIdentity()
	_, err := file.Update(func(s *secrets) error {
		// Another copy of the app may have been quicker.
		if s.Identity == (secret{}) {
			s.Identity = secret(identity)
		}
		identity = transport.Identity(s.Identity)
		return nil
	})
	return identity, cmp.Or(loadErr, err)
}
