package viewcopy

import (
	"slices"
	"unsafe"

	"github.com/molt/molt/internal/vet/testdata/game/motion"
)

type comet struct {
	motion.Spark
	tail int
}

func (c comet) length() int { return c.tail }

func show(any) {}

func copies(s *motion.Spark, c *comet, all []motion.Spark) motion.Spark {
	twin := *s // want "this copies a motion.Spark, which holds views into the ECS"
	show(&twin)
	*s = motion.Spark{}       // want "this overwrites a motion.Spark"
	show(c.Spark)             // want "this copies"
	c.length()                // want "this method copies"
	_ = slices.Clone(all)     // want "this copies"
	for _, one := range all { // want "this copies"
		show(&one)
	}
	return (all[0]) // want "this copies"
}

func safe(s *motion.Spark, c *comet, all *[2]motion.Spark) *motion.Spark {
	c.X, c.Spark.Life = s.X, len(all)+int(unsafe.Sizeof(*s))
	for i := range all {
		all[i].Life++
	}
	at := *s.Position
	made := motion.Spark{Position: &at, Life: (*s).Life}
	return &made
}

func tagged(star *motion.Star, rock *motion.Rock, listed *motion.Listed) (motion.Star, motion.Rock, motion.Listed) {
	return *star, *rock, *listed // want "this copies a motion.Star"
}
