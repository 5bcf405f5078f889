package auth

import (
	"bytes"
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"darkcosmos/internal/server/store"
	"darkcosmos/lobby"
)

const secret = "0123456789abcdef0123456789abcdef"

var keys = &Keys{[]byte(secret), "DarkCosmos", "DarkCosmosClient"}

func TestShortSecretsAreRefused(t *testing.T) {
	for _, short := range []string{"", secret[:31]} {
		_, err := NewKeys(short, "a", "b")
		assert.ErrorContains(t, err, "needs at least 32")
	}
}

func TestVerifyGivesTheRealReason(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	sign := func(method jwt.SigningMethod, key any, change jwt.MapClaims) string {
		claims := jwt.MapClaims{"iss": "DarkCosmos", "aud": "DarkCosmosClient", "sub": "ann", "character_id": 7, "exp": now.Unix() + 100}
		maps.Copy(claims, change)
		maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
		token, err := jwt.NewWithClaims(method, claims).SignedString(key)
		require.NoError(t, err)
		return token
	}
	with := func(name string, value any) string {
		return sign(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{name: value})
	}
	for _, good := range []string{
		keys.Issue(Claim{"ann", 7}, now, time.Hour), with("character_id", "7"), with("aud", []string{"web", "DarkCosmosClient"}),
		with("exp", now.Unix()-59), with("nbf", now.Unix()+59), with("iat", now.Unix()+59),
	} {
		claim, refusal := keys.Verify(good, now)
		assert.Nil(t, refusal)
		assert.Equal(t, Claim{"ann", 7}, claim)
	}
	for token, want := range map[string]string{
		sign(jwt.SigningMethodHS256, []byte(secret+"!"), nil):                  "another secret",
		sign(jwt.SigningMethodHS512, []byte(secret), nil):                      "not signed with HS256",
		sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil):     "not signed with HS256",
		sign(jwt.SigningMethodHS256, []byte("other"), jwt.MapClaims{"exp": 1}): "another secret",
		with("iss", "Other"): `issuer is "Other"`, with("iss", nil): "issuer", with("aud", "web"): `audience is "web"`, with("aud", nil): "audience",
		with("exp", now.Unix()-61): "expired on 2027-01-15", with("exp", nil): "no expiry", with("nbf", now.Unix()+61): "not valid yet",
		with("sub", nil): "must name a user", with("character_id", nil): "character_id", with("character_id", -7): "character_id",
		with("character_id", "Ace"): "character_id", "12345": "neither a whole token", with("sub", "ann")[:60]: "neither a whole token",
	} {
		if _, refusal := keys.Verify(token, now); assert.NotNil(t, refusal, want) {
			assert.Contains(t, refusal.Text, want)
		}
	}
}

func FuzzCredential(f *testing.F) {
	good := keys.Issue(Claim{"ann", 7}, time.Unix(0, 0), time.Hour)
	for _, seed := range []string{good, "12345-67890", "e30.e30.", "eyJhbGciOiJ4In0.e30.", ".."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if claim, refusal := keys.Verify(text, time.Unix(1, 0)); refusal == nil {
			require.Equal(t, Claim{"ann", 7}, claim)
		}
		if digits, ok := ParseCode(text); ok {
			require.Regexp(t, `^\d{10}$`, digits)
		}
	})
}

func newGate(t *testing.T) (*Gate, store.Pilot, *bytes.Buffer) {
	db, err := store.Open(filepath.Join(t.TempDir(), "server.db"), store.Create)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	require.NoError(t, db.Migrate(t.Context()))
	pilot, err := db.EnsurePilot(t.Context(), "ann", "Ace")
	require.NoError(t, err)
	var log bytes.Buffer
	return NewGate(keys, db, slog.New(slog.NewTextHandler(&log, nil))), pilot, &log
}

func TestGateChecksOwnerInviteAndBan(t *testing.T) {
	g, ace, log := newGate(t)
	refused := func(credential string, reason lobby.Reason, text string) {
		t.Helper()
		log.Reset()
		_, refusal := g.SignIn(t.Context(), "a", lobby.Fingerprint{1}, credential)
		require.NotNil(t, refusal)
		assert.Equal(t, reason, refusal.Reason)
		assert.Contains(t, refusal.Text, text)
		assert.Contains(t, log.String(), "secret_fingerprint=3eb1bd43")
	}
	refused("", lobby.BadToken, "needs a sign-in")
	refused(keys.Issue(Claim{"bob", ace.ID}, time.Now(), time.Hour), lobby.BadToken, "not your pilot")
	refused(keys.Issue(Claim{"ann", ace.ID + 1}, time.Now(), time.Hour), lobby.BadToken, "has no pilot number")

	code := NewCode()
	digits, _ := ParseCode(code)
	require.NoError(t, g.store.Invite(t.Context(), digits, ace.ID, time.Hour))
	require.NoError(t, g.store.Ban(t.Context(), "Ann", "rude"))
	refused(code, lobby.Banned, "rude")
	_, err := g.store.Unban(t.Context(), "ann")
	require.NoError(t, err)
	pass, refusal := g.SignIn(t.Context(), "a", lobby.Fingerprint{2}, strings.ReplaceAll(code, "-", " "))
	require.Nil(t, refusal)
	refused(code, lobby.BadToken, "has been used")
	_, refusal = g.SignIn(t.Context(), "b", lobby.Fingerprint{2}, code)
	assert.Nil(t, refusal, "the device that has used a code may repeat it")
	again, refusal := g.SignIn(t.Context(), "a", lobby.Fingerprint{1}, pass.Token)
	assert.Nil(t, refusal)
	assert.Equal(t, ace, again.Pilot)

	g.store.Close()
	refused(pass.Token, lobby.Unavailable, "database")
}

func TestThirtyFailuresAMinuteForEachAddress(t *testing.T) {
	g, ace, _ := newGate(t)
	now := time.Now()
	good := keys.Issue(Claim{"ann", ace.ID}, now, time.Hour)
	try := func(address, credential string, at time.Time) error {
		_, err := g.attempt(context.Background(), address, lobby.Fingerprint{}, credential, at)
		return err
	}
	for range 40 {
		require.NoError(t, try("party", good, now))
	}
	var guesses sync.WaitGroup
	var judged atomic.Int32
	for i := range 60 {
		guesses.Go(func() {
			if err := try("party", []string{"00000-00000", "a.b.c"}[i%2], now); !assert.ObjectsAreEqual(errTooMany, err) {
				judged.Add(1)
			}
		})
	}
	guesses.Wait()
	assert.EqualValues(t, 30, judged.Load())
	assert.ErrorIs(t, try("party", good, now.Add(59*time.Second)), errTooMany)
	assert.NoError(t, try("neighbour", good, now))
	assert.NoError(t, try("party", good, now.Add(time.Minute)))
}
