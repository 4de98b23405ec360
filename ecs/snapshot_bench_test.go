package ecs_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/molt/molt/ecs"
)

// unit is an entity of these benchmarks as a game without an ECS would hold it.
type unit struct {
	id uint64
	Position
	Velocity
	Health
}

func (u *unit) words() [6]uint64 {
	bits := math.Float64bits
	return [6]uint64{u.id, bits(u.Position.X), bits(u.Position.Y), bits(u.Velocity.X), bits(u.Velocity.Y), uint64(u.Points)}
}

func hashUnits(units []unit) uint64 {
	hash := uint64(14695981039346656037)
	for i := range units {
		for _, word := range units[i].words() {
			hash = (hash ^ word) * 1099511628211
		}
	}
	return hash
}

func saveUnits(units []unit) []byte {
	data := make([]byte, 0, 48*len(units)+4)
	for i := range units {
		for _, word := range units[i].words() {
			data = binary.LittleEndian.AppendUint64(data, word)
		}
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func restoreUnits(data []byte) []unit {
	le, end := binary.LittleEndian, len(data)-4
	if crc32.ChecksumIEEE(data[:end]) != le.Uint32(data[end:]) {
		return nil
	}
	units := make([]unit, end/48)
	for i := range units {
		in := data[48*i:][:48]
		float := func(at int) float64 { return math.Float64frombits(le.Uint64(in[at:])) }
		units[i] = unit{le.Uint64(in), Position{float(8), float(16)}, Velocity{float(24), float(32)}, Health{int(le.Uint64(in[40:]))}}
	}
	return units
}

// benchmarkState runs both sides on a world in which a tenth of the entities have been replaced.
func benchmarkState(b *testing.B, baseline func(units []unit, saved []byte), molt func(w *ecs.World, snapshot []byte) error) {
	for _, n := range []int{1000, 100_000} {
		w, units, random := ecs.NewWorld(), make([]unit, n), rand.New(rand.NewPCG(1, 2))
		var spawned []ecs.Entity
		for i := range units {
			units[i] = unit{uint64(i), Position{random.Float64(), 1}, Velocity{2, random.Float64()}, Health{i}}
			spawned = append(spawned, w.Spawn(units[i].Position, units[i].Velocity, units[i].Health))
		}
		for _, i := range random.Perm(n)[:n/10] {
			w.Despawn(spawned[i])
			w.Spawn(units[i].Position, units[i].Velocity, units[i].Health)
		}
		saved, snapshot := saveUnits(units), save(b, w)
		require.Equal(b, units, restoreUnits(saved))
		b.Run(fmt.Sprint(n, "/baseline"), func(b *testing.B) {
			for range b.N {
				baseline(units, saved)
			}
		})
		b.Run(fmt.Sprint(n, "/molt"), func(b *testing.B) {
			for range b.N {
				if err := molt(w, snapshot); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

var hashed uint64

func BenchmarkHash(b *testing.B) {
	benchmarkState(b, func(units []unit, _ []byte) { hashed = hashUnits(units) },
		func(w *ecs.World, _ []byte) error { hashed = w.Hash(); return nil })
}

func BenchmarkSave(b *testing.B) {
	benchmarkState(b, func(units []unit, _ []byte) { saveUnits(units) },
		func(w *ecs.World, _ []byte) error { _, err := w.Save(); return err })
}

func BenchmarkRestore(b *testing.B) {
	benchmarkState(b, func(_ []unit, saved []byte) { restoreUnits(saved) }, (*ecs.World).Restore)
}
