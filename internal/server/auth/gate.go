package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"darkcosmos/internal/server/store"
	"darkcosmos/lobby"
)

const (
	// LookupTimeout leaves time for the reason to reach a client, which gives up after 5 s of silence.
	LookupTimeout = 3 * time.Second
	// invitedLife is that of the token which an invite code is traded for.
	invitedLife = 365 * 24 * time.Hour

	failuresPerMinute = 30
	// maxAddresses bounds the addresses whose failures are remembered.
	maxAddresses = 4096
)

// Unavailable is the answer when the database gives none.
var Unavailable = &lobby.Refusal{Reason: lobby.Unavailable, Text: fmt.Sprintf(
	"the server cannot check sign-ins just now, because its database did not answer within %d s. Try again in a moment.", LookupTimeout/time.Second)}

var (
	errNoToken = badToken("it needs a sign-in. Ask the server's owner for an invite code or a token.")
	errTooMany = &lobby.Refusal{Reason: lobby.TooManyTries, Text: fmt.Sprintf(
		"there were too many failed sign-ins from this address; the limit is %d a minute. Wait a minute and try again.", failuresPerMinute)}
)

// Banned words a ban for the player.
func Banned(reason string) *lobby.Refusal {
	text := "you are banned from this server."
	if reason != "" {
		text += " The reason given: " + reason
	}
	return &lobby.Refusal{Reason: lobby.Banned, Text: text}
}

// Gate signs pilots in. It is safe for concurrent use.
type Gate struct {
	keys  *Keys
	store *store.Store
	log   *slog.Logger

	mu       sync.Mutex
	failures map[string][]time.Time // by address, oldest first
}

// NewGate returns one that has seen no failures.
func NewGate(keys *Keys, s *store.Store, log *slog.Logger) *Gate {
	return &Gate{keys: keys, store: s, log: log, failures: map[string][]time.Time{}}
}

// Pass is a sign-in that succeeded.
type Pass struct {
	Pilot store.Pilot
	// Token is the one that was shown, or the one that an invite code was traded for.
	Token string
}

// SignIn checks a token or an invite code from a device at an address. It waits for the database.
func (g *Gate) SignIn(ctx context.Context, address string, device lobby.Fingerprint, credential string) (Pass, *lobby.Refusal) {
	ctx, cancel := context.WithTimeout(ctx, LookupTimeout)
	defer cancel()
	pass, err := g.attempt(ctx, address, device, credential, time.Now())
	if err == nil {
		return pass, nil
	}
	refusal, refused := errors.AsType[*lobby.Refusal](err)
	if !refused {
		refusal = Unavailable
	}
	g.log.Warn("sign-in rejected", "address", address, "reason", refusal.Reason.String(), "detail", err.Error(), "secret_fingerprint", g.keys.Fingerprint())
	return Pass{}, refusal
}

// attempt returns a *lobby.Refusal, or the database's error.
func (g *Gate) attempt(
	ctx context.Context, address string, device lobby.Fingerprint, credential string, now time.Time,
) (pass Pass, err error) {
	if credential == "" {
		return pass, errNoToken
	}
	code, invited := ParseCode(credential)
	// A code counts as a failure until it is known to be good, or guesses could all run at once.
	if !g.allow(address, now, invited) {
		return pass, errTooMany
	}
	if invited {
		pass, err = g.redeem(ctx, code, device, now)
	} else {
		pass, err = g.check(ctx, credential, now)
	}
	switch _, failed := errors.AsType[*lobby.Refusal](err); {
	case failed && !invited && !g.allow(address, now, true):
		return pass, errTooMany
	case !failed && invited:
		g.forgive(address, now)
	}
	return pass, err
}

func (g *Gate) check(ctx context.Context, token string, now time.Time) (Pass, error) {
	claim, refusal := g.keys.Verify(token, now)
	if refusal != nil {
		return Pass{}, refusal
	}
	pilot, err := g.store.Pilot(ctx, claim.Pilot)
	switch {
	case errors.Is(err, store.ErrNoPilot):
		return Pass{}, badToken("the token is not for your pilot: this server has no pilot number %d."+askAgain, claim.Pilot)
	case err != nil:
		return Pass{}, err
	case pilot.User != claim.User:
		return Pass{}, badToken("that is not your pilot: number %d does not belong to %.64q."+askAgain, claim.Pilot, claim.User)
	}
	return Pass{pilot, token}, g.checkBans(ctx, pilot)
}

func (g *Gate) redeem(ctx context.Context, code string, device lobby.Fingerprint, now time.Time) (Pass, error) {
	pilot, err := g.store.Redeem(ctx, code, device, func(p store.Pilot) error { return g.checkBans(ctx, p) })
	switch {
	case errors.Is(err, store.ErrNoInvite):
		return Pass{}, badToken("the server does not know that invite code. Check the digits.")
	case errors.Is(err, store.ErrInviteUsed), errors.Is(err, store.ErrInviteExpired):
		return Pass{}, badToken("%v."+askAgain, err)
	case err != nil:
		return Pass{}, err
	}
	return Pass{pilot, g.keys.Issue(Claim{pilot.User, pilot.ID}, now, invitedLife)}, nil
}

func (g *Gate) checkBans(ctx context.Context, p store.Pilot) error {
	bans, err := g.store.Bans(ctx)
	if reason, banned := bans[store.Fold(p.User)]; banned {
		return Banned(reason)
	}
	return err
}

// allow reports whether the address has a failure left in this minute, and with spend uses it.
func (g *Gate) allow(address string, now time.Time, spend bool) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	old := func(at time.Time) bool { return now.Sub(at) >= time.Minute }
	if len(g.failures) >= maxAddresses {
		maps.DeleteFunc(g.failures, func(_ string, times []time.Time) bool { return len(times) == 0 || old(times[len(times)-1]) })
	}
	times, known := g.failures[address]
	if !known && (!spend || len(g.failures) >= maxAddresses) {
		return !spend
	}
	times = slices.DeleteFunc(times, old)
	allowed := len(times) < failuresPerMinute
	if allowed && spend {
		times = append(times, now)
	}
	g.failures[address] = times
	return allowed
}

func (g *Gate) forgive(address string, at time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if i := slices.Index(g.failures[address], at); i >= 0 {
		g.failures[address] = slices.Delete(g.failures[address], i, i+1)
	}
}
