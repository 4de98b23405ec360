//go:build unix

package syscall

func Socket(domain, typ, proto int) (fd int, err error) {
	if !MoltSocket(domain == AF_UNIX) {
		return -1, EPERM
	}
	return real_Socket(domain, typ, proto)
}

func ForkExec(string, []string, *ProcAttr) (pid int, err error) {
	MoltProgram()
	return 0, EPERM
}

func Exec(string, []string, []string) error {
	MoltProgram()
	return EPERM
}
