package pool

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestHelpersRestWhileTheyDoNotPay(t *testing.T) {
	helped := Tally{Took: 10 * time.Millisecond, Waited: 4 * time.Millisecond, Steps: 800, Led: 100}
	late := Tally{Took: 10 * time.Millisecond, Steps: 800, Led: 790}
	stalled := Tally{Took: 30 * time.Millisecond, Waited: 20 * time.Millisecond, Steps: 800, Led: 500}
	var p Pacer
	var rests []int
	for _, run := range []Tally{helped, late, stalled, stalled, stalled, stalled, helped} {
		rest := 0
		for p.Record(run); p.Rests(); {
			rest++
		}
		rests = append(rests, rest)
	}
	assert.Equal(t, []int{0, 1, 5, 21, 85, maxRest, 0}, rests)
}
