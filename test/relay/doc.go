// Package relay tests and benchmarks the real programs through the real relay, on workerd.
package relay
