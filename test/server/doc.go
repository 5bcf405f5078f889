// Package server tests the dedicated server as its owner and its players meet it: the real
// programs on loopback or in network namespaces, with SQLite, PostgreSQL and Chromium.
package server
