// Package survival tests, with the real programs on a LAN of network namespaces, that a run
// outlives late joins, lost links, desyncs and its host.
package survival
