package parts

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/samples/guide/sky"
)

func TestFall(t *testing.T) {
	assert.Equal(t, Motion{X: 3, Y: sky.Gravity, VX: 3, VY: sky.Gravity}, Fall(Motion{VX: 1}, 2))
}
