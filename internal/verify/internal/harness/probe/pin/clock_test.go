package pin_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/verify/internal/harness/probe/pin"
)

const ms = int64(time.Millisecond)

func TestAlarmsRingInOrderAtTheirTimes(t *testing.T) {
	start := pin.Now()
	var rung []any
	alarm := func(name string, after, period int64) *pin.Alarm {
		a := &pin.Alarm{Ring: func() { rung = append(rung, name, (pin.Now()-start)/ms) }}
		a.Set(start+after, period)
		return a
	}
	ticker, stopped := alarm("tick", 4*ms, 4*ms), alarm("stopped", ms, 0)
	alarm("first", 5*ms, 0)
	alarm("second", 5*ms, 0)
	alarm("late", 60*ms, 0)
	assert.True(t, stopped.Stop())

	rests := 0
	pin.Advance(10*ms, func() { rests++ })
	assert.Equal(t, []any{"tick", int64(4), "first", int64(5), "second", int64(5), "tick", int64(8)}, rung)
	assert.Equal(t, 4, rests)
	assert.Equal(t, start+10*ms, pin.Now())

	assert.True(t, ticker.Stop())
	pin.Skip()
	assert.Equal(t, []any{"late", int64(60)}, rung[8:])
	assert.False(t, pin.Waiting())
}
