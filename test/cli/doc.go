// Package cli pins what scripts rely on: the commands, flags, JSON events and exit codes of
// darkcosmos-cli, and that files stored by a release still open.
package cli
