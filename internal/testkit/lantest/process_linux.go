package lantest

import (
	"cmp"
	"os/exec"
	"syscall"
)

// dieWithParent leaves nothing running when the test binary itself is killed.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
}
