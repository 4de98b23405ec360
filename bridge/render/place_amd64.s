//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// PAIR loads a register with two 64-bit halves.
#define PAIR(low, high, reg) \
	MOVQ       $low, AX;  \
	MOVQ       AX, reg;   \
	MOVQ       $high, AX; \
	MOVQ       AX, X0;    \
	PUNPCKLQDQ X0, reg

// SAME stops unless a part of the sprite equals the sample's.
#define SAME(load, compare, offset) \
	load    offset(R9), AX;                  \
	compare AX, (placing_sample+offset)(DX); \
	JNE     done

// TIMES sets v to the matrix with columns ac and bd, times v.
#define TIMES(ac, bd, v) \
	PSHUFD $0xee, v, X3; \
	PSHUFD $0x44, v, v;  \
	MULPD  bd, X3;       \
	MULPD  ac, v;        \
	ADDPD  X3, v

// func placeSSE2(quads []quad.Quad, entries []entry, p *placing) (read, written int)
TEXT ·placeSSE2(SB), NOSPLIT, $0-72
	MOVQ quads_base+0(FP), DI
	MOVQ entries_base+24(FP), SI
	MOVQ entries_len+32(FP), CX
	MOVQ p+48(FP), DX
	XORL R10, R10 // read
	XORL R11, R11 // written

	PAIR(0x3ff0000000000000, 0, X8)                    // float64 1, 0
	PAIR(0, 0x3ff0000000000000, X9)                    // float64 0, 1
	PAIR(0x000000003f800000, 0x3f80000000000000, X10)  // float32 1, 0, 0, 1
	PAIR(0x3f8000003f800000, 0x3f8000003f800000, X11)  // float32 ones
	PAIR(0x7fffffff7fffffff, 0x7fffffff7fffffff, X12)  // all but the signs
	PAIR(0x4800000048000000, 0x4800000048000000, X13)  // 1<<17, well within a regular quad's reach

loop:
	CMPQ R10, CX
	JGE  done
	MOVQ entry_place(SI), R8
	MOVQ entry_sprite(SI), R9

	// Spawn order mostly follows the columns.
	PREFETCHT0 1024(R8)
	PREFETCHT0 1024(R9)
	PREFETCHT0 1024(DI)
	SAME(MOVQ, CMPQ, Sprite_Image)
	SAME(MOVQ, CMPQ, Sprite_Layer)
	SAME(MOVQ, CMPQ, Sprite_Filter)
	SAME(MOVL, CMPL, Sprite_Blend)
	SAME(MOVL, CMPL, (Sprite_Blend+2))

	// The matrix by columns, as the camera sees it: X0 = A C, X1 = B D, X2 = TX TY.
	MOVUPD   (R8), X0
	MOVUPD   16(R8), X3
	MOVUPD   32(R8), X2
	MOVAPD   X0, X1
	UNPCKLPD X3, X0
	UNPCKHPD X3, X1
	CMPB     placing_moved(DX), $0
	JEQ      seen
	MOVUPD   placing_viewAC(DX), X4
	MOVUPD   placing_viewBD(DX), X5
	MOVUPD   placing_viewT(DX), X6
	TIMES(X4, X5, X0)
	TIMES(X4, X5, X1)
	TIMES(X4, X5, X2)
	ADDPD    X6, X2

seen:
	// Round as Quad.PlaceAt does: X0 = A C B D, X2 = X Y 0 0.
	CVTPS2PD Sprite_PivotX(R9), X3
	MOVUPD   placing_toCorner(DX), X4
	SUBPD    X3, X4
	TIMES(X0, X1, X4)
	ADDPD    X4, X2
	CVTPD2PS X2, X2
	SUBPD    X8, X0
	SUBPD    X9, X1
	CVTPD2PS X0, X0
	CVTPD2PS X1, X1
	MOVLHPS  X1, X0
	ADDPS    X10, X0

	// X1 is the top and left edges, and X7 their sizes.
	MOVUPS placing_size(DX), X1
	MULPS  X0, X1
	MOVAPS X1, X7
	ANDPS  X12, X7

	// Stop at a quad that is far, huge, not a number or flat.
	MOVAPS   X2, X3
	ANDPS    X12, X3
	CMPPS    X13, X3, $1
	MOVAPS   X7, X4
	CMPPS    X13, X4, $1
	ANDPS    X4, X3
	PSHUFD   $0x1b, X0, X4
	MULPS    X0, X4
	PSHUFD   $0xb1, X4, X5
	CMPPS    X5, X4, $4
	ANDPS    X4, X3
	MOVMSKPS X3, AX
	CMPL     AX, $15
	JNE      done

	// Stop at one whose top edge is short enough for a mipmap.
	MOVUPS   placing_shortestEdge(DX), X3
	CMPPS    X7, X3, $2
	MOVMSKPS X3, AX
	TESTL    $3, AX
	JZ       done

	MOVUPS X0, (DI)
	MOVQ   X2, const_quadX(DI)
	MOVUPS placing_source(DX), X3
	MOVUPS X3, const_quadSource(DI)
	MOVUPS Sprite_Color(R9), X3
	ADDPS  X11, X3
	MOVUPS X3, const_quadColor(DI)

	// Keep it unless it is outside, with no branch to guess.
	ADDPS    X2, X2
	ADDPS    X1, X2
	MOVHLPS  X1, X1
	ADDPS    X1, X2
	MOVUPS   placing_middle(DX), X3
	SUBPS    X3, X2
	ANDPS    X12, X2
	PSHUFD   $0xee, X7, X3
	ADDPS    X7, X3
	MOVUPS   placing_sides(DX), X4
	ADDPS    X4, X3
	CMPPS    X2, X3, $1
	MOVMSKPS X3, AX
	XORL     BX, BX
	TESTL    $3, AX
	SETEQ    BX
	ADDQ     BX, R11
	IMULQ    $const_quadSize, BX
	ADDQ     BX, DI

	ADDQ $entry__size, SI
	INCQ R10
	JMP  loop

done:
	MOVQ R10, read+56(FP)
	MOVQ R11, written+64(FP)
	RET
