//go:build !amd64.v3 && !purego

#include "go_asm.h"
#include "textflag.h"

// SPLAT fills a register with the float32 that has the given bits.
#define SPLAT(bits, reg) \
	MOVL   $bits, AX; \
	MOVL   AX, reg;   \
	SHUFPS $0, reg, reg

// STEP adds step to X4 where the fraction in x has reached the threshold.
#define STEP(x, threshold, step) \
	MOVAPS threshold, X3; \
	CMPPS  x, X3, $2;     \
	ANDPS  step, X3;      \
	ADDPS  X3, X4

// SNAP moves two corners to where DrawImage puts them.
#define SNAP(x) \
	CVTTPS2PL x, X2;      \
	CVTPL2PS  X2, X4;     \
	MOVAPS    x, X3;      \
	CMPPS     X4, X3, $1; \
	PADDL     X3, X2;     \
	CVTPL2PS  X2, X4;     \
	SUBPS     X4, x;      \
	STEP(x, X9, X12);     \
	STEP(x, X10, X13);    \
	STEP(x, X11, X12);    \
	MOVAPS    X4, x

// CORNER writes vertex n from two lanes of corners and two of the source rectangle.
#define CORNER(n, corners, lanes) \
	MOVAPS corners, X2;                 \
	SHUFPS $lanes, X7, X2;              \
	MOVUPS X2, (n*const_vertexSize)(DI); \
	MOVUPS X6, (n*const_vertexSize+16)(DI)

// func expand(vertices []ebiten.Vertex, quads []Quad)
TEXT ·expand(SB), NOSPLIT, $0-48
	MOVQ  vertices_base+0(FP), DI
	MOVQ  quads_base+24(FP), SI
	MOVQ  quads_len+32(FP), CX
	TESTQ CX, CX
	JZ    done

	SPLAT(0x3e400000, X9)  // 3/16
	SPLAT(0x3f000000, X10) // 8/16
	SPLAT(0x3f500000, X11) // 13/16
	SPLAT(0x3ea00000, X12) // 5/16
	SPLAT(0x3ec00000, X13) // 6/16

loop:
	PREFETCHT1 (256*Quad__size)(SI) // the next call's quads arrive while the engine works
	MOVUPS  Quad_Source(SI), X7 // left, top, right, bottom
	PSHUFD  $0xfa, X7, X0
	PSHUFD  $0x50, X7, X1
	SUBPS   X1, X0              // w, w, h, h
	MOVUPS  Quad_A(SI), X1
	MULPS   X1, X0              // the top edge, the left edge
	PSHUFD  $0x4e, X0, X1
	ADDPS   X0, X1
	PSLLO   $8, X1              // zero, the diagonal
	MOVQ    Quad_X(SI), X2
	MOVLHPS X2, X2
	ADDPS   X2, X0              // corners 1 and 2
	ADDPS   X2, X1              // corners 0 and 3
	SNAP(X0)
	SNAP(X1)

	MOVUPS Quad_Color(SI), X6
	CORNER(0, X1, 0x44)
	CORNER(1, X0, 0x64)
	CORNER(2, X0, 0xce)
	CORNER(3, X1, 0xee)

	ADDQ $Quad__size, SI
	ADDQ $(4*const_vertexSize), DI
	DECQ CX
	JNZ  loop

done:
	RET
