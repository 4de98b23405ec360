package rand

import "moltprobe/pin"

func moltRand() uint64 { return pin.Rand() }

func (p *PCG) Uint64() uint64 { return pin.Drew(p.real_Uint64()) }

func (c *ChaCha8) Uint64() uint64 { return pin.Drew(c.real_Uint64()) }
