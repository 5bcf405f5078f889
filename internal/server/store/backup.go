package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// tables lists what a backup holds, each after those that it refers to. Commands are left out.
var tables = []string{"users", "pilots", "earnings", "purchases", "invites", "bans", "servers", "saved_rooms", "chat", "results", "records"}

// ownTables returns those that the database has in its format.
func (s *Store) ownTables(ctx context.Context) ([]string, error) {
	format, err := s.format(ctx)
	return slices.DeleteFunc(slices.Clone(tables), func(table string) bool { return table == "records" && format < 2 }), err
}

// Backup writes one moment of the database to a new SQLite file, while servers go on using it.
// Of a damaged table that is not vital it copies what can be read, and warn hears the table's name.
func (s *Store) Backup(ctx context.Context, path string, warn func(table string)) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already. Name a new file.", path)
	}
	if err := s.Check(ctx); err != nil {
		return err
	}
	broken, err := s.CheckTables(ctx)
	if err != nil {
		return err
	}
	for _, table := range broken {
		warn(table)
	}
	clearAbandoned(filepath.Dir(path))
	// The file gets its name only once it is whole.
	dir, err := os.MkdirTemp(filepath.Dir(path), ".backup-")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		partial := filepath.Join(dir, "partial.db")
		if err = s.copyTo(ctx, partial, broken); err == nil {
			err = os.Rename(partial, path)
		}
	}
	if err != nil {
		return fmt.Errorf("The backup %s was not written: %w.", path, err)
	}
	return nil
}

// clearAbandoned removes what backups that were killed have left in a folder.
func clearAbandoned(dir string) {
	partials, _ := fs.Glob(os.DirFS(dir), ".backup-*/partial.db") // the next backup tries again
	for _, partial := range partials {
		partial = filepath.Join(dir, partial)
		if info, err := os.Stat(partial); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.RemoveAll(filepath.Dir(partial))
		}
	}
}

func (s *Store) copyTo(ctx context.Context, path string, broken []string) error {
	own, err := s.ownTables(ctx)
	if err != nil {
		return err
	}
	target, err := Open(path, Create)
	if err != nil {
		return err
	}
	defer target.Close()
	if err := target.Migrate(ctx); err != nil {
		return err
	}
	err = s.transact(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, func(from *sql.Tx) error {
		return target.transact(ctx, nil, func(to *sql.Tx) error {
			for _, table := range own {
				err := copyTable(ctx, from, to, table)
				salvaged := slices.Contains(broken, table) && (damaged(err) || refused(err))
				if err != nil && !salvaged {
					return err
				}
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	return exec(ctx, target.db, "PRAGMA wal_checkpoint(TRUNCATE)")
}

func copyTable(ctx context.Context, from, to querier, table string) error {
	rows, err := from.QueryContext(ctx, "SELECT * FROM "+table)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", table, strings.Join(columns, ", "), strings.Repeat(", ?", len(columns)-1))
	values, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := exec(ctx, to, insert, values...); err != nil {
			return err
		}
	}
	return rows.Err()
}
