package station

import (
	"darkcosmos/internal/game/predict"
	"darkcosmos/session"
)

// pictures is what a Core keeps to show the latest run.
type pictures struct {
	predictor predict.Predictor
	outlook   session.Outlook
	// predicted is true while the predictor has a picture of the run as it is now.
	predicted bool
}

// Predict makes the picture of this beat. Call it after Beat, on a device that shows or measures one.
// thrift is as in predict.Predictor.
func (c *Core) Predict(missed, thrift int) {
	c.predicted = c.started && c.Foresee(&c.outlook)
	if c.predicted {
		c.predictor.Thrift = thrift
		c.predictor.Frame(c.Sim, &c.outlook, missed)
		c.Frozen = c.predictor.Frozen
	}
}

// fillPicture gives the confirmed game, at rest, where there is nothing to predict.
func (c *Core) fillPicture(p *predict.Picture) {
	switch {
	case c.predicted && c.Result == nil:
		p.CopyFrom(&c.predictor.Picture)
	case c.Sim != nil:
		p.Sim.CopyFrom(c.Sim)
		p.Moving, p.Stranded = false, false
	}
}

// PredictLess spares a slow device. Each level from 0 to 3 halves the ticks that a frame may run ahead,
// so corrections come later. The device's own inputs still show at once.
func (s *Station) PredictLess(level int) { s.thrift.Store(int32(max(0, level))) }
