package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMove(t *testing.T) {
	assert.Equal(t, Position{x: 3, y: 1}, move(Position{x: 1}, Velocity{vx: 2, vy: 1}))
}
