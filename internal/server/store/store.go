// Package store keeps a dedicated server's data in SQLite or PostgreSQL.
//
// A Store's methods wait for the database, so none belongs on a tick. A Writer's never wait.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// Format is the number of the latest migration.
const Format = 2

// maxConnections serves the writer, the command poll and a few sign-ins at once.
const maxConnections = 8

//go:embed migrations/*.sql
var migrations embed.FS

// Mode says what Open may do to a database.
type Mode uint8

// The modes.
const (
	// Create makes a SQLite file that is missing.
	Create Mode = iota
	Existing
	ReadOnly
)

// ErrNoDatabase marks a database that no server has used yet.
var ErrNoDatabase = errors.New("there is no database")

// FormatError refuses a database of a newer version. It is left alone.
type FormatError struct {
	Name   string
	Format int64
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("The database %s has format %d, and this version uses format %d. Update Dark Cosmos.", e.Name, e.Format, Format)
}

// Store is one database.
type Store struct {
	db *sql.DB
	// path is empty for PostgreSQL, and name never holds a password.
	path, name string
	// now is SQL for the database's own clock, which servers and admins on several machines share.
	now string
}

// Open takes a SQLite path or a PostgreSQL URL. It does not connect yet.
func Open(source string, mode Mode) (*Store, error) {
	s, err := open(source, mode)
	if err == nil {
		s.db.SetMaxOpenConns(maxConnections)
		s.db.SetMaxIdleConns(maxConnections)
	}
	return s, err
}

func open(source string, mode Mode) (*Store, error) {
	scheme, _, isURL := strings.Cut(source, "://")
	switch {
	case !isURL:
		return openSQLite(source, mode)
	case scheme != "postgres" && scheme != "postgresql":
		return nil, fmt.Errorf("The database must be the path of a SQLite file or a postgres:// URL, not a %.20s:// URL.", scheme)
	}
	config, err := pgx.ParseConfig(source)
	if err != nil {
		// The library's message may quote the password.
		return nil, errors.New("The PostgreSQL URL cannot be read. Its form is postgres://user:password@host:5432/database, with %-escapes in the password.")
	}
	if mode == ReadOnly {
		config.RuntimeParams["default_transaction_read_only"] = "on"
	}
	name := fmt.Sprintf("%s on %s:%d", config.Database, config.Host, config.Port)
	return &Store{db: stdlib.OpenDB(*config), name: name, now: "CAST(floor(extract(epoch FROM now())) AS BIGINT)"}, nil
}

func openSQLite(path string, mode Mode) (*Store, error) {
	path, err := filepath.Abs(path)
	if err == nil && mode == Create {
		err = createPrivate(path)
	}
	if err != nil {
		return nil, fmt.Errorf("The database cannot be opened: %w.", err)
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w at %s", ErrNoDatabase, path)
	}
	query := "mode=rw&_txlock=immediate&_pragma=busy_timeout(3000)&_pragma=foreign_keys(1)"
	if mode == ReadOnly {
		query += "&_pragma=query_only(1)"
		if frozen(path) {
			query = "mode=ro&immutable=1"
		}
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	db, err := sql.Open("sqlite", uri.String())
	return &Store{db: db, path: path, name: path, now: "unixepoch()"}, err
}

// frozen reports whether a file is whole and in a read-only folder, where SQLite cannot make the
// files that it keeps beside it. A server that runs has made them.
func frozen(path string) bool {
	if _, err := os.Stat(path + "-wal"); err == nil {
		return false
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".probe-")
	if err != nil {
		return true
	}
	_ = probe.Close()
	_ = os.Remove(probe.Name())
	return false
}

// createPrivate makes a file that only its owner can read. SQLite gives its journal the same mode.
func createPrivate(path string) error {
	// Closing any descriptor of a file would drop the locks that SQLite holds on it in this process.
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return f.Close()
}

// String names the database, without any password.
func (s *Store) String() string { return s.name }

// Remote reports whether the database is another program, which may come and go.
func (s *Store) Remote() bool { return s.path == "" }

// Close frees the connections.
func (s *Store) Close() { _ = s.db.Close() }

// format is 0 for an empty database.
func (s *Store) format(ctx context.Context) (format int64, err error) {
	exists := "SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'"
	if s.Remote() {
		exists = "SELECT count(to_regclass('goose_db_version'))"
	}
	if err = s.db.QueryRowContext(ctx, exists).Scan(&format); err == nil && format > 0 {
		err = s.db.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM goose_db_version").Scan(&format)
	}
	if err != nil {
		return 0, fmt.Errorf("The database %s cannot be read: %w.", s, err)
	}
	return format, nil
}

// Check changes nothing, and fails unless the database has this version's format or an earlier one.
// An earlier one lacks the pilots' records, which only a server needs.
func (s *Store) Check(ctx context.Context) error {
	switch format, err := s.format(ctx); {
	case err != nil || format > 0 && format <= Format:
		return err
	case format == 0:
		return fmt.Errorf("%w of Dark Cosmos in %s", ErrNoDatabase, s)
	default:
		return &FormatError{s.name, format}
	}
}

// Migrate brings the database to this version's format. Several processes may call it at once.
func (s *Store) Migrate(ctx context.Context) error {
	switch format, err := s.format(ctx); {
	case err != nil || format == Format:
		return err
	case format > Format:
		return &FormatError{s.name, format}
	}
	if err := s.migrate(ctx); err != nil {
		return fmt.Errorf("The database %s cannot be set up: %w.", s, err)
	}
	return nil
}

func (s *Store) migrate(ctx context.Context) error {
	dialect, options := goose.DialectSQLite3, []goose.ProviderOption{}
	if s.Remote() {
		locker, _ := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 60)) // the options are valid
		dialect, options = goose.DialectPostgres, append(options, goose.WithSessionLocker(locker))
	} else {
		file := flock.New(s.path + ".lock")
		if _, err := file.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		// The file keeps this mode, in which readers and the writer do not wait for each other.
		if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
			return err
		}
	}
	files, _ := fs.Sub(migrations, "migrations") // the name is valid
	provider, err := goose.NewProvider(dialect, s.db, files, options...)
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// querier is a database or a transaction.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func exec(ctx context.Context, q querier, query string, args ...any) error {
	_, err := q.ExecContext(ctx, query, args...)
	return err
}

// list reads every row of a query. fields says where a row's columns go.
// With an error it returns those that could be read.
func list[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var all []T
	var unreadable error
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			unreadable = fmt.Errorf("a damaged row is left out: %w", err)
			continue
		}
		all = append(all, row)
	}
	return all, cmp.Or(rows.Err(), unreadable)
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	// SQLite commits no transaction that has met damage, and a reader has nothing to commit.
	if err := work(tx); err != nil || options != nil && options.ReadOnly {
		return err
	}
	return tx.Commit()
}

// newID is above 0, and small enough for any JSON reader to keep exact.
func newID() uint64 {
	var b [8]byte
	_, _ = rand.Read(b[:]) // it never fails
	return binary.LittleEndian.Uint64(b[:])>>16 + 1
}

// hexID stores an id that may not fit a signed column.
func hexID(id uint64) string { return fmt.Sprintf("%016x", id) }

// refused reports whether the database will never take a write, however often it is tried.
func refused(err error) bool {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return strings.HasPrefix(e.Code, "22") || strings.HasPrefix(e.Code, "23") // bad data, a broken constraint
	}
	const tooBig, mismatch = 18, 20 // and between them, a broken constraint
	var e interface{ Code() int }
	return errors.As(err, &e) && e.Code()&0xff >= tooBig && e.Code()&0xff <= mismatch || errors.Is(err, ErrNoPilot)
}
