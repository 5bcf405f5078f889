// Package site tests the TCP side of real hosts and servers, on LANs of namespaces.
package site
