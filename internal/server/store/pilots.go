package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"darkcosmos/internal/datadir/profile"
)

// Why a pilot cannot be had.
var (
	ErrNoPilot       = errors.New("there is no such pilot")
	ErrNoInvite      = errors.New("there is no such invite code")
	ErrInviteUsed    = errors.New("the invite code has been used")
	ErrInviteExpired = errors.New("the invite code has expired")
)

// Pilot is a stored pilot with its progress.
type Pilot struct {
	ID         uint64
	User, Name string
	Profile    profile.Profile
}

// spelled returns the stored name that a typed one means, or the typed one if it is new. Release 1.0.0 may have
// stored several that differ only in case, so an exact match comes first.
func spelled(ctx context.Context, q querier, typed, query string, args ...any) (string, error) {
	stored, err := list(ctx, q, func(name *string) []any { return []any{name} }, query, args...)
	i := slices.IndexFunc(stored, func(name string) bool { return Fold(name) == Fold(typed) })
	if i >= 0 && !slices.Contains(stored, typed) {
		return stored[i], err
	}
	return typed, err
}

// EnsurePilot returns a user's pilot of that name, and makes both on first use. Names are compared by their Fold.
func (s *Store) EnsurePilot(ctx context.Context, user, name string) (p Pilot, err error) {
	err = s.transact(ctx, nil, func(tx *sql.Tx) error {
		user, err := spelled(ctx, tx, user, "SELECT name FROM users ORDER BY name")
		if err != nil {
			return err
		}
		name, err := spelled(ctx, tx, name, "SELECT name FROM pilots WHERE user_name = $1 ORDER BY name", user)
		if err != nil {
			return err
		}
		if err := cmp.Or(
			exec(ctx, tx, "INSERT INTO users (name) VALUES ($1) ON CONFLICT DO NOTHING", user),
			exec(ctx, tx, "INSERT INTO pilots (id, user_name, name, hull) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING", newID(), user, name, profile.New().Hull),
			tx.QueryRowContext(ctx, "SELECT id FROM pilots WHERE user_name = $1 AND name = $2", user, name).Scan(&p.ID),
		); err != nil {
			return err
		}
		p, err = readPilot(ctx, tx, p.ID)
		return err
	})
	return p, err
}

// Pilot returns one pilot, or ErrNoPilot.
func (s *Store) Pilot(ctx context.Context, id uint64) (Pilot, error) { return readPilot(ctx, s.db, id) }

// Pilots returns all pilots, by user and name, without their records.
func (s *Store) Pilots(ctx context.Context) ([]Pilot, error) { return readPilots(ctx, s.db, "") }

func readPilot(ctx context.Context, q querier, id uint64) (Pilot, error) {
	pilots, err := readPilots(ctx, q, "WHERE p.id = $1", min(id, math.MaxInt64))
	if len(pilots) == 0 {
		return Pilot{}, cmp.Or(err, ErrNoPilot)
	}
	pilots[0].Profile.Records, err = readRecords(ctx, q, id)
	return pilots[0], err
}

// readPilots is one query, so that gold and purchases are of the same moment.
func readPilots(ctx context.Context, q querier, where string, args ...any) ([]Pilot, error) {
	type row struct {
		Pilot
		hull, item string
		gold       int64
		level      int
	}
	rows, err := list(ctx, q, func(r *row) []any { return []any{&r.ID, &r.User, &r.Name, &r.hull, &r.gold, &r.item, &r.level} }, `
		SELECT p.id, p.user_name, p.name, p.hull,
			CAST((SELECT coalesce(sum(gold), 0) FROM earnings WHERE pilot_id = p.id)
				- (SELECT coalesce(sum(price), 0) FROM purchases WHERE pilot_id = p.id) AS BIGINT),
			coalesce(b.item, ''), coalesce(b.level, 0)
		FROM pilots p LEFT JOIN purchases b ON b.pilot_id = p.id `+where+` ORDER BY p.user_name, p.name, b.level`, args...)
	var pilots []Pilot
	for i, r := range rows {
		if i == 0 || r.ID != rows[i-1].ID {
			r.Profile = profile.Profile{Gold: int32(min(max(0, r.gold), math.MaxInt32)), Hull: r.hull, Bought: map[string]int{}}
			pilots = append(pilots, r.Pilot)
		}
		if r.item != "" {
			pilots[len(pilots)-1].Profile.Bought[r.item] = r.level
		}
	}
	return pilots, err
}

// fill carries out an order. declined is the shop's reason not to, and err the database's.
func fill(ctx context.Context, q querier, id uint64, order profile.Order) (p Pilot, declined, err error) {
	// The row's lock keeps another server from spending the same gold.
	if err = exec(ctx, q, "UPDATE pilots SET hull = hull WHERE id = $1", id); err == nil {
		p, err = readPilot(ctx, q, id)
	}
	if err != nil {
		return p, nil, err
	}
	gold, level := p.Profile.Gold, p.Profile.Bought[order.Item]
	if declined = p.Profile.Fill(order); declined != nil {
		return p, declined, nil
	}
	if now := p.Profile.Bought[order.Item]; now > level {
		err = exec(ctx, q, "INSERT INTO purchases (pilot_id, item, level, price) VALUES ($1, $2, $3, $4)", id, order.Item, now, gold-p.Profile.Gold)
	}
	return p, nil, cmp.Or(err, exec(ctx, q, "UPDATE pilots SET hull = $1 WHERE id = $2", p.Profile.Hull, id))
}

func hashCode(code string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(code))) }

// Invite stores a code that can be traded once for a pilot's token.
func (s *Store) Invite(ctx context.Context, code string, pilot uint64, life time.Duration) error {
	return exec(ctx, s.db, "INSERT INTO invites (code_hash, pilot_id, expires_at) VALUES ($1, $2, "+s.now+" + $3)", hashCode(code), pilot, int64(life/time.Second))
}

// usedBy is what an invite's "used" column holds once a device has used it. It holds 0 before, and release
// 1.0.0 wrote 1, which is no device's.
func usedBy(device [32]byte) int64 { return int64(binary.BigEndian.Uint64(device[:])>>2) + 2 }

// Redeem returns a code's pilot. From then on the code is good only for the same device, which a room may
// yet refuse. If accept fails, it stays good for all.
func (s *Store) Redeem(ctx context.Context, code string, device [32]byte, accept func(Pilot) error) (p Pilot, err error) {
	var id uint64
	var used int64
	var expired bool
	// Reading first keeps wrong guesses from taking the write lock.
	query := "SELECT pilot_id, used, expires_at <= " + s.now + " FROM invites WHERE code_hash = $1"
	err = s.db.QueryRowContext(ctx, query, hashCode(code)).Scan(&id, &used, &expired)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return p, ErrNoInvite
	case err != nil:
		return p, err
	case used != 0 && used != usedBy(device):
		return p, ErrInviteUsed
	case expired:
		return p, ErrInviteExpired
	}
	if p, err = s.Pilot(ctx, id); err == nil {
		err = accept(p)
	}
	if err != nil {
		return p, err
	}
	// In a transaction, a statement that reaches a frozen database too late is never committed.
	return p, s.transact(ctx, nil, func(tx *sql.Tx) error {
		const use = "UPDATE invites SET used = $1 WHERE code_hash = $2 AND (used = 0 OR used = $1) RETURNING pilot_id"
		err := tx.QueryRowContext(ctx, use, usedBy(device), hashCode(code)).Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrInviteUsed
		}
		return err
	})
}

// Fold is the form in which names are compared.
func Fold(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))) }

// Bans holds the reason for each banned name, by its Fold.
type Bans map[string]string

// Bans returns all bans.
func (s *Store) Bans(ctx context.Context) (Bans, error) {
	rows, err := list(ctx, s.db, func(r *[2]string) []any { return []any{&r[0], &r[1]} }, "SELECT name, reason FROM bans")
	bans := Bans{}
	for _, r := range rows {
		bans[r[0]] = r[1]
	}
	return bans, err
}

// Ban keeps a name off every server of this database.
func (s *Store) Ban(ctx context.Context, name, reason string) error {
	return exec(ctx, s.db, "INSERT INTO bans (name, reason) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET reason = excluded.reason", Fold(name), reason)
}

// Unban lifts a ban, and reports whether there was one.
func (s *Store) Unban(ctx context.Context, name string) (bool, error) {
	result, err := s.db.ExecContext(ctx, "DELETE FROM bans WHERE name = $1", Fold(name))
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}
