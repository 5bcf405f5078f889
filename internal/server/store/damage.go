package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// vital lists the tables without which pilots would lose gold, purchases, feats or runs, or the banned get in.
// Play can go on without the others.
var vital = []string{"users", "pilots", "earnings", "purchases", "records", "bans", "saved_rooms"}

// damaged reports whether an error is SQLite's word for a corrupt page, which no retry will mend.
func damaged(err error) bool {
	const corrupt = 11
	var e interface{ Code() int }
	return errors.As(err, &e) && e.Code()&0xff == corrupt
}

// CheckTables reads all of a SQLite file. It fails if a vital table is damaged, and returns the others that are.
func (s *Store) CheckTables(ctx context.Context) (broken []string, err error) {
	if s.Remote() {
		return nil, nil
	}
	own, err := s.ownTables(ctx)
	if err != nil {
		return nil, err
	}
	for _, table := range append(own, "commands") {
		var verdict string
		err := s.db.QueryRowContext(ctx, "PRAGMA integrity_check("+table+")").Scan(&verdict)
		switch {
		case err != nil && !damaged(err):
			return nil, fmt.Errorf("The database %s cannot be read: %w.", s, err)
		case verdict == "ok":
		case slices.Contains(vital, table):
			return nil, fmt.Errorf("The database %s is damaged in its table %s, and is left as it is. Name a backup as --db.", s, table)
		default:
			broken = append(broken, table)
		}
	}
	return broken, nil
}
