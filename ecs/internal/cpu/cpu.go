// Package cpu says which vector instructions may be used.
package cpu

// AVX2 is set if the processor and the system support AVX2, unless the build
// has the purego tag. Tests clear it to run the Go fallbacks.
var AVX2 = hasAVX2()
