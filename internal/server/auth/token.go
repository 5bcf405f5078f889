// Package auth issues and checks the tokens and invite codes with which pilots sign in.
package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"darkcosmos/lobby"
)

const (
	minSecret = 32
	// skew is how far the issuer's clock may be from the server's.
	skew = time.Minute
	// codeDigits can be typed with a remote's number keys. At 30 guesses a minute, one address
	// hits a code that lasts a day about once in 230,000 days.
	codeDigits = 10
)

// Keys issues and checks tokens.
type Keys struct {
	secret           []byte
	issuer, audience string
}

// NewKeys refuses a secret that is too short.
func NewKeys(secret, issuer, audience string) (*Keys, error) {
	if len(secret) < minSecret {
		return nil, fmt.Errorf("JWT_SECRET has %d bytes, and needs at least %d. Make one with: openssl rand -hex 32", len(secret), minSecret)
	}
	return &Keys{[]byte(secret), issuer, audience}, nil
}

// Fingerprint tells two secrets apart without showing either: the first 8 hex digits of its SHA-256.
func (k *Keys) Fingerprint() string { return fmt.Sprintf("%.4x", sha256.Sum256(k.secret)) }

// Claim is whom a token names.
type Claim struct {
	User  string
	Pilot uint64
}

type claims struct {
	jwt.RegisteredClaims
	// Pilot may be a JSON number or a string of digits.
	Pilot json.RawMessage `json:"character_id"`
}

// Issue returns a token that is good from now for life.
func (k *Keys) Issue(c Claim, now time.Time, life time.Duration) string {
	token := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
		"iss": k.issuer, "aud": k.audience, "sub": c.User, "character_id": c.Pilot, "iat": now.Unix(), "exp": now.Add(life).Unix(),
	})
	signed, _ := token.SignedString(k.secret) // HS256 takes any bytes as its key
	return signed
}

func badToken(format string, args ...any) *lobby.Refusal {
	return &lobby.Refusal{Reason: lobby.BadToken, Text: fmt.Sprintf(format, args...)}
}

const askAgain = " Ask the server's owner for a new one."

// Verify checks all that a token can show by itself. The refusal is worded for the player.
func (k *Keys) Verify(text string, now time.Time) (Claim, *lobby.Refusal) {
	var c claims
	token, err := jwt.ParseWithClaims(text, &c, func(*jwt.Token) (any, error) { return k.secret, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithIssuer(k.issuer), jwt.WithAudience(k.audience),
		jwt.WithExpirationRequired(), jwt.WithIssuedAt(), jwt.WithLeeway(skew), jwt.WithTimeFunc(func() time.Time { return now }))
	pilot, badPilot := strconv.ParseUint(strings.Trim(string(c.Pilot), `"`), 10, 63)
	const minute = "2006-01-02 15:04 UTC"
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return Claim{}, badToken("that is neither a whole token nor an invite code of %d digits. Check what was typed or pasted.", codeDigits)
	case token.Method != jwt.SigningMethodHS256:
		return Claim{}, badToken("the token is not signed with HS256, the only algorithm that the server accepts." + askAgain)
	case errors.Is(err, jwt.ErrTokenSignatureInvalid):
		return Claim{}, badToken("the token was signed with another secret than this server's, or was changed or cut short." + askAgain)
	case c.Issuer != k.issuer:
		return Claim{}, badToken("the token's issuer is %.64q, and the server accepts %q."+askAgain, c.Issuer, k.issuer)
	case errors.Is(err, jwt.ErrTokenInvalidAudience), len(c.Audience) == 0:
		return Claim{}, badToken("the token's audience is %.64q, and the server accepts %q."+askAgain, strings.Join(c.Audience, ", "), k.audience)
	case c.ExpiresAt == nil:
		return Claim{}, badToken("the token has no expiry time (exp)." + askAgain)
	case errors.Is(err, jwt.ErrTokenExpired):
		return Claim{}, badToken("the token expired on %s."+askAgain, c.ExpiresAt.UTC().Format(minute))
	case errors.Is(err, jwt.ErrTokenNotValidYet), errors.Is(err, jwt.ErrTokenUsedBeforeIssued):
		return Claim{}, badToken("the token is not valid yet. The server's clock says %s.", now.UTC().Format(minute))
	case err != nil:
		return Claim{}, badToken("the token is not valid: %v."+askAgain, err)
	case c.Subject == "" || badPilot != nil:
		return Claim{}, badToken("the token must name a user (sub) and a pilot's number (character_id)." + askAgain)
	}
	return Claim{c.Subject, pilot}, nil
}

// NewCode returns a random invite code, as it is shown.
func NewCode() string {
	n, _ := rand.Int(rand.Reader, new(big.Int).Exp(big.NewInt(10), big.NewInt(codeDigits), nil)) // it never fails
	digits := fmt.Sprintf("%0*d", codeDigits, n)
	return digits[:codeDigits/2] + "-" + digits[codeDigits/2:]
}

// ParseCode returns the digits of an invite code however they were grouped, or false for anything else.
func ParseCode(text string) (string, bool) {
	digits := strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -–—‑._", r) {
			return -1
		}
		return r
	}, text)
	return digits, len(digits) == codeDigits && strings.Trim(digits, "0123456789") == ""
}
