package station

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"darkcosmos/discovery"
	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/datadir/datafile"
	"darkcosmos/internal/datadir/profile"
	"darkcosmos/internal/game/content"
	"darkcosmos/lobby"
)

// maxTokens is how many servers a device stays signed in to.
const maxTokens = 64

// SignedIn reports that a dedicated server has accepted the device's token or invite code.
type SignedIn struct {
	Server lobby.Fingerprint
	Pilot  string
	Gold   int32
	// token is kept out of reach of whatever prints events.
	token string
}

func (SignedIn) netplayEvent() {}

// tokens is the content of tokens.toml, newest first.
type tokens struct {
	Held []heldToken `toml:"server"`
}

type heldToken struct {
	Fingerprint string `toml:"fingerprint"`
	Token       string `toml:"token"`
}

func tokensFile(dataDir string) datafile.File[tokens] {
	return datafile.File[tokens]{Path: filepath.Join(dataDir, "tokens.toml"), Format: 1, Default: func() tokens { return tokens{} }}
}

func keepToken(dataDir string, server lobby.Fingerprint, token string) error {
	latest := heldToken{hex.EncodeToString(server[:]), token}
	_, err := tokensFile(dataDir).Update(func(t *tokens) error {
		others := slices.DeleteFunc(t.Held, func(h heldToken) bool { return h.Fingerprint == latest.Fingerprint })
		t.Held = append([]heldToken{latest}, others[:min(len(others), maxTokens-1)]...)
		return nil
	})
	return err
}

// CleanToken takes a token or an invite code out of what was pasted or typed around it.
func CleanToken(text string) (string, error) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark) {
			return -1
		}
		return r
	}, text)
	if text = strings.TrimPrefix(text, "Bearer"); len(text) > lobby.MaxToken {
		return "", fmt.Errorf("That token has %d bytes, and the limit is %d.", len(text), lobby.MaxToken)
	}
	return text, nil
}

// prepareSignIn does the disk work and the key stretching that a join to a server may need.
func (n *Station) prepareSignIn(o *GuestOptions) (err error) {
	if o.Token, err = CleanToken(o.Token); err != nil {
		return err
	}
	o.remembered, err = tokensFile(n.options.DataDir).Load()
	n.keeper.notice(err)
	if o.Open != "" {
		o.Open = cmp.Or(plaintext.Clip(o.Open, plaintext.MaxName), n.options.Name)
		var id [8]byte
		_, _ = rand.Read(id[:]) // it never fails
		o.Room = binary.LittleEndian.Uint64(id[:]) | 1
		o.openKey = lobby.PasswordKey(o.Password, o.Room)
	}
	return nil
}

func roomNamed(rooms []discovery.Host, name string) (uint64, error) {
	var names []string
	for _, room := range rooms {
		if strings.EqualFold(room.Name, plaintext.Clean(name)) {
			return room.ID, nil
		}
		names = append(names, fmt.Sprintf("%q", room.Name))
	}
	return 0, &Rejection{Reason: lobby.NoRoom, Message: fmt.Sprintf("There is no room named %q there. It has %s.", name, strings.Join(names[:min(len(names), 10)], ", "))}
}

// tokenFor returns what to sign in with at a host that has proved that certificate.
func (o *GuestOptions) tokenFor(host lobby.Fingerprint) string {
	i := slices.IndexFunc(o.remembered.Held, func(h heldToken) bool { return h.Fingerprint == hex.EncodeToString(host[:]) })
	if o.Token != "" || i < 0 {
		return o.Token
	}
	return o.remembered.Held[i].Token
}

// signedIn reports a server's first word. It comes before any refusal by a room, so an invite
// code is not spent for nothing.
func (g *Guest) signedIn(l *link, a lobby.Account) {
	if a.Token != "" && g.lobby == nil {
		progress, _ := profile.Decode(a.Progress) // the gold is only shown
		g.device.Emit(SignedIn{Server: l.Fingerprint, Pilot: a.Pilot.Name, Gold: progress.Gold, token: a.Token})
	}
}

// onlyDefaultSpawn reports whether a server differs in nothing but its default spawn, which is
// its own affair and taken without asking.
func onlyDefaultSpawn(l *link, differences []content.Difference) bool {
	return l.lobby.Account() != nil && !slices.ContainsFunc(differences, func(d content.Difference) bool {
		return !strings.HasPrefix(d.Key, "spawn.fallback_")
	})
}

// Order asks the server for a change to the signed-in pilot. View.Account changes with the answer.
func (n *Station) Order(order profile.Order) error {
	return n.do(func(p *Player, _ time.Duration) error {
		switch g := p.guest; {
		case g == nil || g.link == nil:
			return errNotInRoom
		case !g.isSignedIn():
			return errors.New("This device is not signed in to a server.")
		}
		p.guest.lobby.Order(order.Encode())
		return nil
	})
}

func (g *Guest) isSignedIn() bool {
	return g.lobby != nil && g.lobby.Account() != nil && g.lobby.Account().ID != 0
}
