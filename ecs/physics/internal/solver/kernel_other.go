//go:build !amd64 || purego

package solver

func warm(batches []batch, motions []Motion) { warmGo(batches, motions) }

func solve(batches []batch, motions []Motion, p *pass) { solveGo(batches, motions, p) }
