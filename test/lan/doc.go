// Package lan tests the real programs on LANs of network namespaces, and benchmarks discovery there.
package lan
