//go:build !amd64.v3 && !purego

#include "go_asm.h"
#include "textflag.h"

#define VERTEX const_vertexSize

// SPLAT fills a register with the float32 that has the given bits.
#define SPLAT(bits, reg) \
	MOVL         $bits, AX; \
	VMOVD        AX, X0;    \
	VBROADCASTSS X0, reg

// func expandAVX2(vertices []ebiten.Vertex, quads []Quad)
TEXT ·expandAVX2(SB), NOSPLIT, $0-48
	MOVQ  vertices_base+0(FP), DI
	MOVQ  quads_base+24(FP), SI
	MOVQ  quads_len+32(FP), CX
	TESTQ CX, CX
	JZ    done

	SPLAT(0x3e400000, Y9)  // 3/16
	SPLAT(0x3f000000, Y10) // 8/16
	SPLAT(0x3f500000, Y11) // 13/16
	SPLAT(0x3ea00000, Y12) // 5/16
	SPLAT(0x3ec00000, Y13) // 6/16
	VXORPS X14, X14, X14

loop:
	// The corners: 1 and 2 in the low half of Y0, 0 and 3 in the high half.
	VMOVUPS     Quad_Source(SI), X7  // left top right bottom
	VPERMILPS   $0xfa, X7, X0
	VPERMILPS   $0x50, X7, X1
	VSUBPS      X1, X0, X0           // w w h h
	VMULPS      Quad_A(SI), X0, X0   // across, down
	VPERMILPS   $0x4e, X0, X1
	VADDPS      X0, X1, X1
	VBLENDPS    $3, X14, X1, X1      // zero, across + down
	VINSERTF128 $1, X1, Y0, Y0
	VBROADCASTSD Quad_X(SI), Y1
	VADDPS      Y1, Y0, Y0

	// Snap: each threshold that the fraction reaches adds its step.
	VROUNDPS $9, Y0, Y1
	VSUBPS   Y1, Y0, Y0
	VCMPPS   $13, Y9, Y0, Y2
	VCMPPS   $13, Y10, Y0, Y3
	VCMPPS   $13, Y11, Y0, Y4
	VANDPS   Y12, Y2, Y2
	VANDPS   Y13, Y3, Y3
	VANDPS   Y12, Y4, Y4
	VADDPS   Y3, Y2, Y2
	VADDPS   Y4, Y2, Y2
	VADDPS   Y2, Y1, Y0

	VEXTRACTF128 $1, Y0, X1
	VSHUFPS      $0x44, X7, X1, X2 // corner 0, left, top
	VSHUFPS      $0x64, X7, X0, X3 // corner 1, right, top
	VSHUFPS      $0xce, X7, X0, X4 // corner 2, left, bottom
	VSHUFPS      $0xee, X7, X1, X5 // corner 3, right, bottom
	VMOVUPS      Quad_Color(SI), X6
	VMOVUPS      X2, (0*VERTEX)(DI)
	VMOVUPS      X6, (0*VERTEX+16)(DI)
	VMOVUPS      X3, (1*VERTEX)(DI)
	VMOVUPS      X6, (1*VERTEX+16)(DI)
	VMOVUPS      X4, (2*VERTEX)(DI)
	VMOVUPS      X6, (2*VERTEX+16)(DI)
	VMOVUPS      X5, (3*VERTEX)(DI)
	VMOVUPS      X6, (3*VERTEX+16)(DI)

	ADDQ $Quad__size, SI
	ADDQ $(4*VERTEX), DI
	DECQ CX
	JNZ  loop
	VZEROUPPER

done:
	RET
