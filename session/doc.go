// Package session runs a deterministic game in host-scheduled lockstep.
//
// A Host turns inputs and requests into rows, and each Client applies the same rows to its own
// copy of the Game. Both are plain state machines: they are handed the time and the received
// messages, and hand back messages and events.
package session
