package deep

import (
	"encoding/binary"
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/molt/molt/internal/heaptest"
)

type everything struct {
	flag     bool
	small    int16
	word     int
	unsigned uint
	single   float32
	narrow   complex64
	wide     complex128
	text     string
	empty    []struct{}
	none     []int
	blank    []int
	grid     [2][]uint8
	byKey    map[any]*everything
	handle   Handle
}

func encode[T any](value T, forHash bool) *Encoder {
	e := &Encoder{ForHash: forHash}
	e.Value(PlanOf(reflect.TypeFor[T]()), unsafe.Pointer(&value))
	return e
}

func decode[T any](data []byte) (value T, err error) {
	d := Decoder{Bytes: data}
	p := PlanOf(reflect.TypeFor[T]())
	d.Column(d.match(p.shape(false), p), unsafe.Pointer(&value), 1)
	return value, d.Err
}

func TestEveryKindComesBack(t *testing.T) {
	want := everything{
		true, -3, math.MinInt, math.MaxUint, 1.5, 1 + 2i, 3 - 4i, "é", make([]struct{}, 3), nil, []int{},
		[2][]uint8{{1}, {2, 3}}, map[any]*everything{1: {word: 7}, "a": nil}, 9,
	}
	got, err := decode[everything](encode(want, false).Bytes)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	(&Copier{FollowPointers: true}).Detach(PlanOf(reflect.TypeOf(got)), unsafe.Pointer(&got), 1)
	assert.Equal(t, want, got)
}

func TestMapsAreWrittenInOneOrder(t *testing.T) {
	build := func() map[*int]int {
		m := map[*int]int{}
		for i := range 100 {
			key := i % 10
			m[&key] = i
		}
		return m
	}
	first, second := build(), build()
	assert.Equal(t, encode(first, true).Bytes, encode(second, true).Bytes)
}

func TestSlicesThatHoldThemselves(t *testing.T) {
	loop := make([]any, 2)
	loop[0], loop[1] = loop, loop
	restored, err := decode[[]any](encode(loop, false).Bytes)
	require.NoError(t, err)
	assert.Same(t, &restored[0], &restored[1].([]any)[0])
	assert.NotEmpty(t, encode(loop, true).Bytes)

	copied := loop
	new(Copier).Detach(PlanOf(reflect.TypeOf(loop)), unsafe.Pointer(&copied), 1)
	assert.NotSame(t, &loop[0], &copied[0])
	assert.Same(t, &copied[0], &copied[1].([]any)[0])
}

func TestLengthsDoNotDecideAllocations(t *testing.T) {
	type tree []tree
	// Each level claims nearly all the bytes that follow it.
	var e Encoder
	for range 2000 {
		e.Int(newReference)
		e.shape(PlanOf(reflect.TypeFor[tree]()).shape(false))
		e.Int(50_000)
	}
	data := append(e.Bytes, make([]byte, 50_000)...)

	allocated := heaptest.Allocated(func() {
		_, nested := decode[tree](data)
		_, huge := decode[[]int64](binary.AppendUvarint([]byte{newReference, 0, 0, byte(reflect.Int64)}, 1<<40))
		require.Error(t, nested)
		require.Error(t, huge)
	})
	assert.Less(t, allocated, uint64(4<<20))
}
