// Only SSE2 is used, which every amd64 processor has. In both functions SI is the data, AX the bytes passed,
// and CX the last place at which a block fits.

#include "textflag.h"

// FILL sets all 16 bytes of a register to one value.
#define FILL(value, register) \
	MOVL   $(value*0x01010101), DX; \
	MOVQ   DX, register; \
	PSHUFD $0, register, register

// func leapQuotes(data []byte) (passed int)
TEXT ·leapQuotes(SB), NOSPLIT, $0-32
	MOVQ data_base+0(FP), SI
	MOVQ data_len+8(FP), CX
	SUBQ $18, CX
	XORQ AX, AX
	FILL(0x22, X6) // "
	FILL(0x5c, X7) // backslash

block:
	CMPQ     AX, CX
	JGT      done
	MOVOU    (SI)(AX*1), X0
	MOVOU    1(SI)(AX*1), X1
	MOVOU    2(SI)(AX*1), X2
	PCMPEQB  X7, X0
	PCMPEQB  X7, X1
	PCMPEQB  X6, X2
	PANDN    X1, X0 // the bytes that follow a single backslash
	PANDN    X2, X0 // the quotes that do not
	PMOVMSKB X0, DX
	TESTL    DX, DX
	JNZ      found
	ADDQ     $16, AX
	JMP      block

found:
	BSFL DX, DX
	ADDQ DX, AX

done:
	MOVQ AX, passed+24(FP)
	RET

// func leapEscapes(text []byte) (passed, escapes int)
TEXT ·leapEscapes(SB), NOSPLIT, $0-40
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), CX
	SUBQ $17, CX
	XORQ AX, AX
	PXOR X3, X3    // the count, in two halves
	FILL(0x75, X6) // u
	FILL(0x5c, X7) // backslash

block:
	CMPQ     AX, CX
	JGT      done
	MOVOU    (SI)(AX*1), X0
	MOVOU    1(SI)(AX*1), X1
	MOVO     X1, X2
	PCMPEQB  X7, X0
	PCMPEQB  X7, X1
	PCMPEQB  X6, X2
	POR      X2, X1
	PAND     X0, X1 // the backslashes before a backslash or a u
	PMOVMSKB X1, DX
	TESTL    DX, DX
	JNZ      done
	PSUBB    X0, X1 // X1 was 0, and is now 1 for each backslash
	PXOR     X0, X0
	PSADBW   X0, X1
	PADDQ    X1, X3
	ADDQ     $16, AX
	JMP      block

done:
	PSHUFD $0xee, X3, X0
	PADDQ  X0, X3
	MOVQ   AX, passed+24(FP)
	MOVQ   X3, escapes+32(FP)
	RET
