//go:build !purego

package solver

import "github.com/molt/molt/ecs/internal/cpu"

func warm(batches []batch, motions []Motion) {
	if cpu.AVX2 {
		warmAVX2(&batches[0], len(batches), &motions[0])
	} else {
		warmGo(batches, motions)
	}
}

func solve(batches []batch, motions []Motion, p *pass) {
	if cpu.AVX2 {
		solveAVX2(&batches[0], len(batches), &motions[0], p)
	} else {
		solveGo(batches, motions, p)
	}
}

//go:noescape
func warmAVX2(batches *batch, count int, motions *Motion)

//go:noescape
func solveAVX2(batches *batch, count int, motions *Motion, p *pass)
