package windows

import "syscall"

func WSASocket(af, typ, protocol int32, _ *syscall.WSAProtocolInfo, group, flags uint32) (syscall.Handle, error) {
	return syscall.Socket(int(af), int(typ), int(protocol))
}
