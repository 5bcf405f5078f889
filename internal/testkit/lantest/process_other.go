//go:build !linux

package lantest

import "os/exec"

func dieWithParent(*exec.Cmd) {}
