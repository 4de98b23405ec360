//go:build !purego

#include "textflag.h"

// func integrateAVX2(positions *Position, velocities *Velocity, rows int, dt float64)
// rows is a positive multiple of 8. There is no fused multiply-add, which would round once.
TEXT ·integrateAVX2(SB), NOSPLIT, $0-32
	MOVQ         positions+0(FP), DI
	MOVQ         velocities+8(FP), SI
	MOVQ         rows+16(FP), CX
	VBROADCASTSD dt+24(FP), Y0

loop:
	VMULPD  (SI), Y0, Y1
	VMULPD  32(SI), Y0, Y2
	VMULPD  64(SI), Y0, Y3
	VMULPD  96(SI), Y0, Y4
	VADDPD  (DI), Y1, Y1
	VADDPD  32(DI), Y2, Y2
	VADDPD  64(DI), Y3, Y3
	VADDPD  96(DI), Y4, Y4
	VMOVUPD Y1, (DI)
	VMOVUPD Y2, 32(DI)
	VMOVUPD Y3, 64(DI)
	VMOVUPD Y4, 96(DI)
	ADDQ    $128, SI
	ADDQ    $128, DI
	SUBQ    $8, CX
	JNZ     loop
	VZEROUPPER
	RET
