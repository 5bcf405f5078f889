// Package lobby gets devices into a room and keeps them there: the handshake that proves that
// their settings match, seats and their tickets, ready marks, chat and heartbeats.
//
// Host and Client are plain state machines, like those of package session. Content and setups
// cross them as bytes.
package lobby
