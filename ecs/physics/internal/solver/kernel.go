package solver

// These kernels and those of kernel_amd64.s round the same numbers in the same
// order, and so give the same bits. Change them together.

// warmGo applies the impulses that the contacts start from.
func warmGo(batches []batch, motions []Motion) {
	for n := range batches {
		b := &batches[n]
		for i := range uint32(width) {
			va, vb := motions[b.readA[i]].velocity(), motions[b.readB[i]].velocity()
			va, vb = b.applyPush(i, va, vb, b.push0[i], b.push1[i])
			va, vb = b.applyRub(i, va, vb, b.rub[i])
			b.store(i, motions, va, vb)
		}
	}
}

// solveGo corrects each contact's impulses for its bodies' present motion.
func solveGo(batches []batch, motions []Motion, p *pass) {
	for n := range batches {
		b := &batches[n]
		// The lanes go through each part together, so that the processor overlaps them.
		var va, vb [width]Axes
		var excess0, excess1 lanes
		for i := range uint32(width) {
			ma, mb := &motions[b.readA[i]], &motions[b.readB[i]]
			va[i], vb[i] = ma.velocity(), mb.velocity()
			gap0, gap1 := b.along(i, ma.moved(), mb.moved())
			speed0, speed1 := b.along(i, va[i], vb[i])
			excess0[i] = speed0 + p.allowance(gap0+b.gap0[i], b.maxPush[i])
			excess1[i] = speed1 + p.allowance(gap1+b.gap1[i], b.maxPush[i])
		}
		for i := range uint32(width) {
			push0, push1 := b.pushes(i, b.push0[i], b.push1[i], excess0[i], excess1[i])
			push0, push1 = float32(push0*p.firmness), float32(push1*p.firmness)
			va[i], vb[i] = b.applyPush(i, va[i], vb[i], push0-b.push0[i], push1-b.push1[i])
			b.push0[i], b.push1[i], b.total[i] = push0, push1, mulAdd(push0+push1, p.tally, b.total[i])
		}
		for i := range uint32(width) {
			va, vb := va[i], vb[i]
			slip := mulSub(vb.X-va.X, b.normalY[i], float32((vb.Y-va.Y)*b.normalX[i]))
			slip = mulSub(va.Spin, b.depthA[i], mulAdd(vb.Spin, b.depthB[i], slip))
			limit := float32((b.push0[i] + b.push1[i]) * b.friction[i])
			rub := larger(smaller(mulSub(slip, b.rubMass[i], b.rub[i]), limit), 0-limit)
			va, vb = b.applyRub(i, va, vb, rub-b.rub[i])
			b.rub[i] = rub
			b.store(i, motions, va, vb)
		}
	}
}

func (m *Motion) velocity() Axes { return Axes{m.X, m.Y, m.Spin} }

func (m *Motion) moved() Axes { return Axes{m.MovedX, m.MovedY, m.Turned} }

// allowance is how fast a gap may close: negative for an overlap, which must open.
func (p *pass) allowance(gap, maxPush float32) float32 {
	return larger(larger(gap*p.rate, gap*p.recovery), maxPush)
}

// along returns how far two bodies' motions part them at each point.
func (b *batch) along(i uint32, va, vb Axes) (at0, at1 float32) {
	i %= width
	linear := mulAdd(vb.X-va.X, b.normalX[i], float32((vb.Y-va.Y)*b.normalY[i]))
	return mulSub(va.Spin, b.armA0[i], mulAdd(vb.Spin, b.armB0[i], linear)),
		mulSub(va.Spin, b.armA1[i], mulAdd(vb.Spin, b.armB1[i], linear))
}

// pushes solves both points at once, exactly and without cases. It guesses the
// second impulse as if both points push. Where that is wrong, solving the first
// point and then the second puts it right.
func (b *batch) pushes(i uint32, push0, push1, excess0, excess1 float32) (new0, new1 float32) {
	i %= width
	drop1 := smaller(mulAdd(excess0, b.joint0[i], float32(excess1*b.joint1[i])), push1)
	new0 = larger(mulSub(mulSub(drop1, b.coupling[i], excess0), b.mass0[i], push0), 0)
	new1 = larger(mulSub(mulAdd(new0-push0, b.coupling[i], excess1), b.mass1[i], push1), 0)
	return new0, new1
}

func (b *batch) applyPush(i uint32, va, vb Axes, push0, push1 float32) (Axes, Axes) {
	i %= width
	x, y := (push0+push1)*b.normalX[i], (push0+push1)*b.normalY[i]
	turnA := mulAdd(push0, b.armA0[i], float32(push1*b.armA1[i]))
	turnB := mulAdd(push0, b.armB0[i], float32(push1*b.armB1[i]))
	return Axes{mulSub(x, b.massAX[i], va.X), mulSub(y, b.massAY[i], va.Y), mulSub(turnA, b.massASpin[i], va.Spin)},
		Axes{mulAdd(x, b.massBX[i], vb.X), mulAdd(y, b.massBY[i], vb.Y), mulAdd(turnB, b.massBSpin[i], vb.Spin)}
}

func (b *batch) applyRub(i uint32, va, vb Axes, rub float32) (Axes, Axes) {
	i %= width
	x, y := 0-float32(rub*b.normalY[i]), rub*b.normalX[i]
	turnA, turnB := rub*b.depthA[i], rub*b.depthB[i]
	return Axes{mulSub(x, b.massAX[i], va.X), mulSub(y, b.massAY[i], va.Y), mulSub(turnA, b.massASpin[i], va.Spin)},
		Axes{mulAdd(x, b.massBX[i], vb.X), mulAdd(y, b.massBY[i], vb.Y), mulAdd(turnB, b.massBSpin[i], vb.Spin)}
}

func (b *batch) store(i uint32, motions []Motion, va, vb Axes) {
	i %= width
	if at := b.readA[i]; at == b.writeA[i] {
		motions[at].X, motions[at].Y, motions[at].Spin = va.X, va.Y, va.Spin
	}
	if at := b.readB[i]; at == b.writeB[i] {
		motions[at].X, motions[at].Y, motions[at].Spin = vb.X, vb.Y, vb.Spin
	}
}
