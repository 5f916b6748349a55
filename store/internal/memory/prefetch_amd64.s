#include "textflag.h"

// The last byte has an instruction of its own, so that the number of turns does
// not depend on the alignment, which the processor could not predict.
TEXT ·Prefetch(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ size+8(FP), BX
	LEAQ -1(AX)(BX*1), BX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JLO        line
	PREFETCHT0 (BX)
	RET
