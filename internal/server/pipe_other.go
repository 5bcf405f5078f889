//go:build !unix

package server

func outliveReaders() {}
