package profile

import (
	"errors"
	"fmt"
	"slices"

	"darkcosmos/internal/codec/wire"
	"darkcosmos/internal/game"
	"darkcosmos/session"
)

// Records are a pilot's feats and best results. Merging only ever improves them, so a run counts
// once however often it is reported.
type Records struct {
	Feats game.FeatSet
	// best is by difficulty and by crew size less 1. A place with no result has a Crew of 0.
	best [game.DifficultyCount][session.Seats]game.Result
}

// RecordsOf returns what a seat's pilot has achieved in a run so far.
func RecordsOf(sim *game.Sim, seat uint8) Records {
	r := Records{Feats: sim.Feats(seat)}
	if result, counts := sim.Result(); counts && sim.Pilot(seat).Present {
		r.note(result)
	}
	return r
}

// Best returns the best result at a difficulty with a crew of 1 to 4, if there is one.
func (r Records) Best(difficulty game.Difficulty, crew uint8) (game.Result, bool) {
	best := r.best[difficulty][crew-1]
	return best, best.Crew > 0
}

// Results returns every best result, by difficulty and crew size.
func (r Records) Results() (all []game.Result) {
	for _, byCrew := range r.best {
		all = append(all, slices.DeleteFunc(byCrew[:], func(best game.Result) bool { return best.Crew == 0 })...)
	}
	return all
}

// Merge returns the feats of both, and the better of each result.
func (r Records) Merge(other Records) Records {
	r.Feats |= other.Feats
	for _, result := range other.Results() {
		r.note(result)
	}
	return r
}

func (r *Records) note(result game.Result) {
	if best, exists := r.Best(result.Difficulty, result.Crew); !exists || result.Beats(best) {
		r.best[result.Difficulty][result.Crew-1] = result
	}
}

// add is note for a result that was read.
func (r *Records) add(result game.Result) error {
	if result.Crew < 1 || result.Crew > session.Seats || result.Seconds < 0 || result.Level < 0 {
		return fmt.Errorf("a best result needs a crew of 1 to %d, and no number below 0", session.Seats)
	}
	r.note(result)
	return nil
}

// Encode returns the records as a server stores and sends them: the feats (u16), a count, and each result.
// Empty records are no bytes.
func (r Records) Encode() []byte {
	if r == (Records{}) {
		return nil
	}
	results := r.Results()
	b := wire.Buffer(nil).U16(uint16(r.Feats)).U8(uint8(len(results)))
	for _, best := range results {
		b = b.U8(uint8(best.Difficulty)).U8(best.Crew).Bool(best.Won).Var(uint32(best.Seconds)).Var(uint32(best.Level)).Var(best.Kills)
	}
	return b
}

// DecodeRecords reads and checks what Records.Encode wrote.
func DecodeRecords(data []byte) (Records, error) {
	if len(data) == 0 {
		return Records{}, nil
	}
	in := wire.NewReader(data)
	r := Records{Feats: game.FeatSet(in.U16()) & game.AllFeats}
	for range in.U8() {
		result := game.Result{
			Difficulty: game.Difficulty(in.Below(uint8(game.DifficultyCount))), Crew: in.U8(), Won: in.Bool(),
			Seconds: int32(in.Var()), Level: int32(in.Var()), Kills: in.Var(),
		}
		if err := r.add(result); err != nil {
			in.Failf("%w", err)
		}
	}
	if err := in.Done(); err != nil {
		return Records{}, fmt.Errorf("the records are not valid: %w", err)
	}
	return r, nil
}

// featIDs are stored in records.toml.
var featIDs = [game.FeatCount]string{
	"first-flight", "traveller", "gatecrasher", "treasure-hunter", "inventor", "arsenal",
	"exterminator", "lifesaver", "giant-slayer", "hive-breaker", "champion", "legend",
}

// recordsFile is the content of records.toml. It is apart from profile.toml, so that
// release 1.0.0, which refuses keys that it does not know, can still share the data folder.
type recordsFile struct {
	Feats []string      `toml:"feats"`
	Best  []game.Result `toml:"best"`
}

func fileOf(r Records) recordsFile {
	file := recordsFile{Best: r.Results()}
	for feat := range game.FeatCount {
		if r.Feats.Has(feat) {
			file.Feats = append(file.Feats, featIDs[feat])
		}
	}
	return file
}

func (f *recordsFile) records() (r Records, err error) {
	for _, id := range f.Feats {
		feat := slices.Index(featIDs[:], id)
		if feat < 0 {
			return r, fmt.Errorf("there is no feat %.40q", id)
		}
		r.Feats = r.Feats.With(game.Feat(feat))
	}
	for _, result := range f.Best {
		if result.Difficulty >= game.DifficultyCount {
			return r, errors.New("a best result's difficulty must be easy, normal or hard")
		}
		if err := r.add(result); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (f *recordsFile) check() error {
	_, err := f.records()
	return err
}
