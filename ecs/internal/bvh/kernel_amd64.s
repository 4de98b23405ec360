//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define LESS_OR_EQUAL $2

#define LOAD_NODE(n) \
	VMOVUPS node_minX(n), Y0; \
	VMOVUPS node_minY(n), Y1; \
	VMOVUPS node_maxX(n), Y2; \
	VMOVUPS node_maxY(n), Y3

// TEST leaves in AX a bit for each box of the loaded node that overlaps this one.
#define TEST(minX, minY, maxX, maxY) \
	VBROADCASTSS minX, Y4;            \
	VBROADCASTSS minY, Y5;            \
	VBROADCASTSS maxX, Y6;            \
	VBROADCASTSS maxY, Y7;            \
	VCMPPS LESS_OR_EQUAL, Y2, Y4, Y4; \
	VCMPPS LESS_OR_EQUAL, Y3, Y5, Y5; \
	VCMPPS LESS_OR_EQUAL, Y6, Y0, Y6; \
	VCMPPS LESS_OR_EQUAL, Y7, Y1, Y7; \
	VANDPS Y4, Y5, Y4;                \
	VANDPS Y6, Y7, Y6;                \
	VANDPS Y4, Y6, Y4;                \
	VMOVMSKPS Y4, AX

// func overlapsAVX2(n *node, b *Box) uint8
TEXT ·overlapsAVX2(SB), NOSPLIT, $0-17
	MOVQ n+0(FP), SI
	MOVQ b+8(FP), DI
	LOAD_NODE(SI)
	TEST(Box_minX(DI), Box_minY(DI), Box_maxX(DI), Box_maxY(DI))
	VZEROUPPER
	MOVB AX, ret+16(FP)
	RET

// func crossAVX2(a, b *node) uint64
TEXT ·crossAVX2(SB), NOSPLIT, $0-24
	MOVQ a+0(FP), DI
	MOVQ b+8(FP), SI
	LOAD_NODE(SI)
	MOVQ $(const_Width-1), CX

next:
	TEST(node_minX(DI)(CX*4), node_minY(DI)(CX*4), node_maxX(DI)(CX*4), node_maxY(DI)(CX*4))
	SHLQ $const_Width, DX
	ORQ  AX, DX
	DECQ CX
	JGE  next
	VZEROUPPER
	MOVQ DX, ret+16(FP)
	RET
