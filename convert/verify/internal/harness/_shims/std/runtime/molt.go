package runtime

// rand seeds each map and each iteration. With a constant, a map's order
// depends on its own history and on nothing else that the program has done.
//
//go:nosplit
func rand() uint64 { return 0x9e3779b97f4a7c15 }

var moltBootstrap uint64

// bootstrapRand gives the keys of the hash functions.
func bootstrapRand() uint64 {
	moltBootstrap = moltBootstrap*6364136223846793005 + 1442695040888963407
	return moltBootstrap ^ moltBootstrap>>29
}
