package sysrand

import "moltprobe/pin"

func Read(b []byte) { pin.ReadEntropy(b) }
