package lantest

import (
	"os/exec"
	"syscall"
)

// dieWithParent leaves nothing running when the test binary itself is killed.
func dieWithParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
