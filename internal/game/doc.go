// Package game is Survival, the simulation that every device runs, and its autopilot.
//
// It uses integers only, and nothing changes it but a session.Row. Positions are in 256ths of a
// unit (fixed.Unit), and times in ticks. A Sim is not safe for concurrent use, except that its
// reading methods change nothing: hand other goroutines a copy made with CopyFrom.
package game
