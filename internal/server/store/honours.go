package store

import (
	"context"
	"fmt"

	"darkcosmos/internal/datadir/profile"
)

// Honour merges a run's feats and result into a pilot's records, so doing it twice changes nothing.
// What the queue holds of one run must only grow.
func (w *Writer) Honour(pilot, run uint64, achieved profile.Records) {
	w.add(write{key: fmt.Sprint("records ", pilot, run), vital: true, do: func(ctx context.Context, q querier) error {
		// The row's lock keeps another server from merging at the same time.
		if err := exec(ctx, q, "UPDATE pilots SET hull = hull WHERE id = $1", pilot); err != nil {
			return err
		}
		before, err := readRecords(ctx, q, pilot)
		if err != nil {
			return err
		}
		return exec(ctx, q, `INSERT INTO records (pilot_id, records) VALUES ($1, $2)
			ON CONFLICT (pilot_id) DO UPDATE SET records = excluded.records`, pilot, before.Merge(achieved).Encode())
	}})
}

func readRecords(ctx context.Context, q querier, pilot uint64) (records profile.Records, err error) {
	rows, err := list(ctx, q, func(data *[]byte) []any { return []any{data} }, "SELECT records FROM records WHERE pilot_id = $1", pilot)
	for _, data := range rows {
		records, _ = profile.DecodeRecords(data) // damaged records must not keep a pilot from signing in
	}
	return records, err
}
