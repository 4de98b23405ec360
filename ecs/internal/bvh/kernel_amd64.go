//go:build !purego

package bvh

import "github.com/molt/molt/ecs/internal/cpu"

func overlaps(n *node, b Box) uint8 {
	if cpu.AVX2 {
		return overlapsAVX2(n, &b)
	}
	return overlapsGo(n, b)
}

func cross(a, b *node) uint64 {
	if cpu.AVX2 {
		return crossAVX2(a, b)
	}
	return crossGo(a, b)
}

//go:noescape
func overlapsAVX2(n *node, b *Box) uint8

//go:noescape
func crossAVX2(a, b *node) uint64
