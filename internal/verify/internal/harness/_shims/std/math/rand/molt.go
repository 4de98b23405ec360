package rand

import "moltprobe/pin"

func moltRand() uint64 { return pin.Rand() }

func (rng *rngSource) Uint64() uint64 { return pin.Drew(rng.real_Uint64()) }
