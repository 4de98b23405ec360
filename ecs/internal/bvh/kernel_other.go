//go:build !amd64 || purego

package bvh

func overlaps(n *node, b Box) uint8 { return overlapsGo(n, b) }

func cross(a, b *node) uint64 { return crossGo(a, b) }
