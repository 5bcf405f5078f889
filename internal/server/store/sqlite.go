//go:build !wasm

package store

import _ "modernc.org/sqlite" // pure Go, so the CLI needs no cgo
