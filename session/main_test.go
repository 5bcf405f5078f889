package session_test

import (
	"flag"
	"testing"
)

// TestMain seeds the property tests. -rapid.seed still picks another.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}
