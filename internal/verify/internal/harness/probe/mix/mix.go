// Package mix holds the hashes that the probe shares. They are fast and the
// same in every process, and make no stand against an attacker.
package mix

import (
	"hash/crc32"
	"math/bits"
	"unsafe"
)

// Pair hashes two words, in order.
func Pair(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return hi ^ lo
}

// Words hashes words, in order.
func Words(words ...uint64) uint64 {
	h := uint64(len(words))
	for _, word := range words {
		h = Pair(h, word)
	}
	return h
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Bytes hashes data, with the two checksums that processors compute in hardware.
func Bytes(data []byte) uint64 {
	sums := uint64(crc32.Checksum(data, castagnoli))<<32 | uint64(crc32.ChecksumIEEE(data))
	return Pair(uint64(len(data)), sums)
}

// String hashes s as Bytes does.
func String(s string) uint64 {
	return Bytes(unsafe.Slice(unsafe.StringData(s), len(s)))
}
