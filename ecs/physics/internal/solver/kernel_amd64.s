//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The kernels of kernel.go, for eight lanes at once. An instruction reads
// "OP b, a, result" for result = a OP b.
//
// SI is the batch and DI the motions. Y0 to Y2 hold the velocities of the
// bodies A (x, y, spin), Y3 to Y5 those of the bodies B, and Y15 is zero.

// ADDRESS leaves in r the offset of a lane's body: a Motion has 32 bytes.
#define ADDRESS(bodies, lane, r) \
	MOVL (bodies+4*lane)(SI), r; \
	SHLQ $5, r

#define LOAD_TWO(bodies, lane, half, x, y) \
	ADDRESS(bodies, lane, AX);   \
	ADDRESS(bodies, (lane+4), BX); \
	VMOVUPS half(DI)(AX*1), x;   \
	VINSERTF128 $1, half(DI)(BX*1), y, y

// GATHER turns one half of eight Motions into three vectors. It uses Y6 to Y10.
#define GATHER(bodies, half, x, y, spin) \
	LOAD_TWO(bodies, 0, half, X6, Y6); \
	LOAD_TWO(bodies, 1, half, X7, Y7); \
	LOAD_TWO(bodies, 2, half, X8, Y8); \
	LOAD_TWO(bodies, 3, half, X9, Y9); \
	VUNPCKLPS Y7, Y6, Y10;             \
	VUNPCKHPS Y7, Y6, Y6;              \
	VUNPCKLPS Y9, Y8, Y7;              \
	VUNPCKHPS Y9, Y8, Y8;              \
	VSHUFPS $0x44, Y7, Y10, x;         \
	VSHUFPS $0xee, Y7, Y10, y;         \
	VSHUFPS $0x44, Y8, Y6, spin

#define STORE_TWO(bodies, lane) \
	ADDRESS(bodies, lane, AX);   \
	ADDRESS(bodies, (lane+4), BX); \
	VMOVUPS X10, (DI)(AX*1);     \
	VEXTRACTF128 $1, Y10, (DI)(BX*1)

// SCATTER writes three vectors to the first half of eight Motions.
#define SCATTER(bodies, x, y, spin) \
	VUNPCKLPS y, x, Y6;         \
	VUNPCKHPS y, x, Y7;         \
	VUNPCKLPS Y15, spin, Y8;    \
	VUNPCKHPS Y15, spin, Y9;    \
	VSHUFPS $0x44, Y8, Y6, Y10; \
	STORE_TWO(bodies, 0);       \
	VSHUFPS $0xee, Y8, Y6, Y10; \
	STORE_TWO(bodies, 1);       \
	VSHUFPS $0x44, Y9, Y7, Y10; \
	STORE_TWO(bodies, 2);       \
	VSHUFPS $0xee, Y9, Y7, Y10; \
	STORE_TWO(bodies, 3)

// MUL_ADD and MUL_SUB are mulAdd and mulSub. They use Y14.
#define MUL_ADD(x, field, z, result) \
	VMULPS field(SI), x, Y14; \
	VADDPS Y14, z, result

#define MUL_SUB(x, field, from, result) \
	VMULPS field(SI), x, Y14; \
	VSUBPS Y14, from, result

// ALONG is batch.along, of Y0 to Y5. It uses Y6 and Y7.
#define ALONG(at0, at1) \
	VSUBPS Y0, Y3, Y6;                  \
	VSUBPS Y1, Y4, Y7;                  \
	VMULPS batch_normalY(SI), Y7, Y7;   \
	MUL_ADD(Y6, batch_normalX, Y7, Y6); \
	MUL_ADD(Y5, batch_armB0, Y6, at0);  \
	MUL_SUB(Y2, batch_armA0, at0, at0); \
	MUL_ADD(Y5, batch_armB1, Y6, at1);  \
	MUL_SUB(Y2, batch_armA1, at1, at1)

// ALLOWANCE is pass.allowance, with the pass's rate in Y8 and its recovery in Y9.
#define ALLOWANCE(moved, gap) \
	VADDPS gap(SI), moved, moved; \
	VMULPS Y9, moved, Y14;        \
	VMULPS Y8, moved, moved;      \
	VMAXPS Y14, moved, moved;     \
	VMAXPS batch_maxPush(SI), moved, moved

// APPLY gives the bodies the impulse (Y8, Y9), which turns A by Y10 and B by Y11.
#define APPLY \
	MUL_SUB(Y8, batch_massAX, Y0, Y0);     \
	MUL_SUB(Y9, batch_massAY, Y1, Y1);     \
	MUL_SUB(Y10, batch_massASpin, Y2, Y2); \
	MUL_ADD(Y8, batch_massBX, Y3, Y3);     \
	MUL_ADD(Y9, batch_massBY, Y4, Y4);     \
	MUL_ADD(Y11, batch_massBSpin, Y5, Y5)

// APPLY_PUSH is batch.applyPush, of Y6 and Y7.
#define APPLY_PUSH \
	VADDPS Y7, Y6, Y9;                  \
	VMULPS batch_normalX(SI), Y9, Y8;   \
	VMULPS batch_normalY(SI), Y9, Y9;   \
	VMULPS batch_armA1(SI), Y7, Y10;    \
	MUL_ADD(Y6, batch_armA0, Y10, Y10); \
	VMULPS batch_armB1(SI), Y7, Y11;    \
	MUL_ADD(Y6, batch_armB0, Y11, Y11); \
	APPLY

// APPLY_RUB is batch.applyRub, of Y6.
#define APPLY_RUB \
	MUL_SUB(Y6, batch_normalY, Y15, Y8); \
	VMULPS batch_normalX(SI), Y6, Y9;    \
	VMULPS batch_depthA(SI), Y6, Y10;    \
	VMULPS batch_depthB(SI), Y6, Y11;    \
	APPLY

// func warmAVX2(batches *batch, count int, motions *Motion)
TEXT ·warmAVX2(SB), NOSPLIT, $0-24
	MOVQ   batches+0(FP), SI
	MOVQ   count+8(FP), CX
	MOVQ   motions+16(FP), DI
	VXORPS Y15, Y15, Y15

next:
	GATHER(batch_readA, Motion_X, Y0, Y1, Y2)
	GATHER(batch_readB, Motion_X, Y3, Y4, Y5)
	VMOVUPS batch_push0(SI), Y6
	VMOVUPS batch_push1(SI), Y7
	APPLY_PUSH
	VMOVUPS batch_rub(SI), Y6
	APPLY_RUB
	SCATTER(batch_writeA, Y0, Y1, Y2)
	SCATTER(batch_writeB, Y3, Y4, Y5)

	ADDQ $batch__size, SI
	DECQ CX
	JNZ  next
	VZEROUPPER
	RET

// func solveAVX2(batches *batch, count int, motions *Motion, p *pass)
TEXT ·solveAVX2(SB), NOSPLIT, $0-32
	MOVQ   batches+0(FP), SI
	MOVQ   count+8(FP), CX
	MOVQ   motions+16(FP), DI
	MOVQ   p+24(FP), DX
	VXORPS Y15, Y15, Y15

next:
	// Y12, Y13: each point's speed in excess of what its gap allows.
	GATHER(batch_readA, Motion_MovedX, Y0, Y1, Y2)
	GATHER(batch_readB, Motion_MovedX, Y3, Y4, Y5)
	ALONG(Y12, Y13)
	VBROADCASTSS pass_rate(DX), Y8
	VBROADCASTSS pass_recovery(DX), Y9
	ALLOWANCE(Y12, batch_gap0)
	ALLOWANCE(Y13, batch_gap1)
	GATHER(batch_readA, Motion_X, Y0, Y1, Y2)
	GATHER(batch_readB, Motion_X, Y3, Y4, Y5)
	ALONG(Y8, Y9)
	VADDPS       Y8, Y12, Y12
	VADDPS       Y9, Y13, Y13

	// Y12, Y13: batch.pushes, from the old ones in Y8 and Y9.
	VMOVUPS batch_push0(SI), Y8
	VMOVUPS batch_push1(SI), Y9
	VMULPS  batch_joint1(SI), Y13, Y6
	MUL_ADD(Y12, batch_joint0, Y6, Y6)
	VMINPS  Y9, Y6, Y6
	MUL_SUB(Y6, batch_coupling, Y12, Y12)
	MUL_SUB(Y12, batch_mass0, Y8, Y12)
	VMAXPS  Y15, Y12, Y12
	VSUBPS  Y8, Y12, Y6
	MUL_ADD(Y6, batch_coupling, Y13, Y13)
	MUL_SUB(Y13, batch_mass1, Y9, Y13)
	VMAXPS  Y15, Y13, Y13

	VBROADCASTSS pass_firmness(DX), Y6
	VMULPS       Y6, Y12, Y12
	VMULPS       Y6, Y13, Y13
	VMOVUPS      Y12, batch_push0(SI)
	VMOVUPS      Y13, batch_push1(SI)
	VSUBPS       Y8, Y12, Y6
	VSUBPS       Y9, Y13, Y7
	APPLY_PUSH

	// Y12: the limit of friction.
	VADDPS       Y13, Y12, Y12
	VBROADCASTSS pass_tally(DX), Y6
	VMULPS       Y6, Y12, Y6
	VADDPS       batch_total(SI), Y6, Y6
	VMOVUPS      Y6, batch_total(SI)
	VMULPS       batch_friction(SI), Y12, Y12
	VSUBPS       Y12, Y15, Y13

	// Y7: the slip, then the friction that stops it.
	VSUBPS  Y0, Y3, Y6
	VSUBPS  Y1, Y4, Y7
	VMULPS  batch_normalX(SI), Y7, Y7
	MUL_SUB(Y6, batch_normalY, Y7, Y7)
	MUL_ADD(Y5, batch_depthB, Y7, Y7)
	MUL_SUB(Y2, batch_depthA, Y7, Y7)
	VMOVUPS batch_rub(SI), Y8
	MUL_SUB(Y7, batch_rubMass, Y8, Y7)
	VMINPS  Y12, Y7, Y7
	VMAXPS  Y13, Y7, Y7
	VMOVUPS Y7, batch_rub(SI)
	VSUBPS  Y8, Y7, Y6
	APPLY_RUB

	SCATTER(batch_writeA, Y0, Y1, Y2)
	SCATTER(batch_writeB, Y3, Y4, Y5)

	ADDQ $batch__size, SI
	DECQ CX
	JNZ  next
	VZEROUPPER
	RET
