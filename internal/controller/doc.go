// Package controller makes phones into gamepads: each is one more pilot of the device whose page it opened.
//
// A Hub is a state machine like the lobby's, and is handed the time by the device's beat. A Listener runs the
// WebSockets on goroutines of its own. The other end is internal/page/src/controller.
package controller
