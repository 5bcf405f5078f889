// Package examples tests that the public packages serve a game in another module.
package examples
