/* What each instruction does, as rows for explain-operation.c.
 *
 * OPERATION(sentence, the written operands that fill it, OP(op, detail)...)
 *
 * A digit counts operands from 0, leaving out a dummy first one. "+" is the sum of operands 1 and 2, and "/" is
 * operand 2 divided by 8. */

/* clang-format off */
OPERATION(N_("Adds %s and %s into %s."), "120",
          OP(A, WORDS), OP(AI, WORDS), OP(AH, HALFWORDS), OP(AHI, HALFWORDS), OP(FA, FLOATS), OP(DFA, DOUBLES))
OPERATION(N_("Adds %s, %s and the carry in %s, which gets the sum."), "120", OP(ADDX, WORDS))
OPERATION(N_("Subtracts %s from %s into %s."), "120",
          OP(SF, WORDS), OP(SFI, WORDS), OP(SFH, HALFWORDS), OP(SFHI, HALFWORDS))
OPERATION(N_("Subtracts %s from %s into %s."), "210", OP(FS, FLOATS), OP(DFS, DOUBLES))
OPERATION(N_("Subtracts %s from %s, with the borrow in %s, which gets the difference."), "120", OP(SFX, WORDS))
OPERATION(N_("Sets %s to the carry out of %s + %s."), "012", OP(CG, WORDS))
OPERATION(N_("Sets %s to the carry out of %s + %s, counting the carry that it held."), "012", OP(CGX, WORDS))
OPERATION(N_("Sets %s to 1 unless %s − %s borrows."), "021", OP(BG, WORDS))
OPERATION(N_("Sets %s to 1 unless %s − %s borrows, counting the borrow that it held."), "021", OP(BGX, WORDS))
OPERATION(N_("Sets %s to the distance between %s and %s."), "012", OP(ABSDB, BYTES))
OPERATION(N_("Sets %s to the average of %s and %s, rounded up."), "012", OP(AVGB, BYTES))
OPERATION(N_("Sums the bytes of each word of %s and of %s into the halfwords of %s."), "210", OP(SUMB, PLAIN))
OPERATION(N_("Counts the leading zeros of %s into %s."), "10", OP(CLZ, WORDS))
OPERATION(N_("Counts the one bits of %s into %s."), "10", OP(CNTB, BYTES))
OPERATION(N_("Extends the sign of the low half of %s into %s."), "10",
          OP(XSBH, HALFWORDS), OP(XSHW, WORDS), OP(XSWD, DOUBLEWORDS))
OPERATION(N_("Multiplies the signed low halves of %s and %s into %s."), "120", OP(MPY, WORDS), OP(MPYI, WORDS))
OPERATION(N_("Multiplies the unsigned low halves of %s and %s into %s."), "120", OP(MPYU, WORDS), OP(MPYUI, WORDS))
OPERATION(N_("Multiplies the signed low halves of %s and %s, and adds %s, into %s."), "1230", OP(MPYA, WORDS))
OPERATION(N_("Multiplies the signed low halves of %s and %s, and keeps the high half in %s."), "120", OP(MPYS, WORDS))
OPERATION(N_("Multiplies the high half of %s by the low half of %s into the high half of %s."), "120", OP(MPYH, WORDS))
OPERATION(N_("Multiplies the signed high halves of %s and %s into %s."), "120", OP(MPYHH, WORDS))
OPERATION(N_("Multiplies the unsigned high halves of %s and %s into %s."), "120", OP(MPYHHU, WORDS))
OPERATION(N_("Adds the product of the signed high halves of %s and %s to %s."), "120", OP(MPYHHA, WORDS))
OPERATION(N_("Adds the product of the unsigned high halves of %s and %s to %s."), "120", OP(MPYHHAU, WORDS))
OPERATION(N_("Multiplies %s by %s into %s."), "120", OP(FM, FLOATS), OP(DFM, DOUBLES))
OPERATION(N_("Sets %s to %s × %s + %s."), "0123", OP(FMA, FLOATS))
OPERATION(N_("Sets %s to %s × %s + %s."), "0120", OP(DFMA, DOUBLES))
OPERATION(N_("Sets %s to %s × %s − %s."), "0123", OP(FMS, FLOATS))
OPERATION(N_("Sets %s to %s × %s − %s."), "0120", OP(DFMS, DOUBLES))
OPERATION(N_("Sets %s to %s − %s × %s."), "0312", OP(FNMS, FLOATS))
OPERATION(N_("Sets %s to %s − %s × %s."), "0012", OP(DFNMS, DOUBLES))
OPERATION(N_("Sets %s to −(%s × %s + %s)."), "0120", OP(DFNMA, DOUBLES))
OPERATION(N_("Estimates the reciprocal of %s into %s, for fi to refine."), "10", OP(FREST, FLOATS))
OPERATION(N_("Estimates the reciprocal square root of %s into %s, for fi to refine."), "10", OP(FRSQEST, FLOATS))
OPERATION(N_("Refines the estimate %s, made for %s, into %s."), "210", OP(FI, FLOATS))
OPERATION(N_("Scales %s up by 2 to the power %s, and truncates it to signed integers in %s."), "120", OP(CFLTS, FLOATS))
OPERATION(N_("Scales %s up by 2 to the power %s, and truncates it to unsigned integers in %s."), "120",
          OP(CFLTU, FLOATS))
OPERATION(N_("Scales the signed integers of %s down by 2 to the power %s, as floats in %s."), "120", OP(CSFLT, WORDS))
OPERATION(N_("Scales the unsigned integers of %s down by 2 to the power %s, as floats in %s."), "120", OP(CUFLT, WORDS))
OPERATION(N_("Widens the floats in words 0 and 2 of %s to doubles in %s."), "10", OP(FESD, PLAIN))
OPERATION(N_("Rounds the doubles of %s to floats in words 0 and 2 of %s."), "10", OP(FRDS, PLAIN))
OPERATION(N_("Sets %s to the bitwise AND of %s and %s."), "012",
          OP(AND, PLAIN), OP(ANDBI, BYTES), OP(ANDHI, HALFWORDS), OP(ANDI, WORDS))
OPERATION(N_("Sets %s to the bitwise AND of %s and the complement of %s."), "012", OP(ANDC, PLAIN))
OPERATION(N_("Sets %s to the bitwise OR of %s and %s."), "012",
          OP(OR, PLAIN), OP(ORBI, BYTES), OP(ORHI, HALFWORDS), OP(ORI, WORDS))
OPERATION(N_("Sets %s to the bitwise OR of %s and the complement of %s."), "012", OP(ORC, PLAIN))
OPERATION(N_("Sets %s to the bitwise XOR of %s and %s."), "012",
          OP(XOR, PLAIN), OP(XORBI, BYTES), OP(XORHI, HALFWORDS), OP(XORI, WORDS))
OPERATION(N_("Sets %s to the complement of the bitwise XOR of %s and %s."), "012", OP(EQV, PLAIN))
OPERATION(N_("Sets %s to the complement of the bitwise AND of %s and %s."), "012", OP(NAND, PLAIN))
OPERATION(N_("Sets %s to the complement of the bitwise OR of %s and %s."), "012", OP(NOR, PLAIN))
OPERATION(N_("Sets word 0 of %s to the bitwise OR of the four words of %s."), "01", OP(ORX, PLAIN))
OPERATION(N_("Takes each bit of %s from %s where %s has a one, and otherwise from %s."), "0231", OP(SELB, PLAIN))
OPERATION(N_("Fills each byte of %s with the byte of %s or %s that the pattern %s names."), "0123", OP(SHUFB, PLAIN))
OPERATION(N_("Sets %s to all ones where %s equals %s, else to zero."), "012",
          OP(CEQ, WORDS), OP(CEQI, WORDS), OP(CEQH, HALFWORDS), OP(CEQHI, HALFWORDS), OP(CEQB, BYTES), OP(CEQBI, BYTES),
          OP(FCEQ, FLOATS), OP(DFCEQ, DOUBLES))
OPERATION(N_("Sets %s to all ones where %s is greater than %s, else to zero."), "012",
          OP(CGT, WORDS), OP(CGTI, WORDS), OP(CGTH, HALFWORDS), OP(CGTHI, HALFWORDS), OP(CGTB, BYTES), OP(CGTBI, BYTES),
          OP(FCGT, FLOATS), OP(DFCGT, DOUBLES))
OPERATION(N_("Sets %s to all ones where %s is greater than %s, unsigned, else to zero."), "012",
          OP(CLGT, WORDS), OP(CLGTI, WORDS), OP(CLGTH, HALFWORDS), OP(CLGTHI, HALFWORDS), OP(CLGTB, BYTES),
          OP(CLGTBI, BYTES))
OPERATION(N_("Sets %s to all ones where %s equals %s in magnitude, else to zero."), "012",
          OP(FCMEQ, FLOATS), OP(DFCMEQ, DOUBLES))
OPERATION(N_("Sets %s to all ones where %s is greater than %s in magnitude, else to zero."), "012",
          OP(FCMGT, FLOATS), OP(DFCMGT, DOUBLES))
OPERATION(N_("Sets %s to all ones where %s is one of the special values that %s selects."), "012", OP(DFTSV, DOUBLES))
OPERATION(N_("Spreads each low bit of %s over a whole element of %s."), "10",
          OP(FSM, WORDS), OP(FSMH, HALFWORDS), OP(FSMB, BYTES), OP(FSMBI, BYTES))
OPERATION(N_("Gathers the low bit of each element of %s into word 0 of %s."), "10",
          OP(GB, WORDS), OP(GBH, HALFWORDS), OP(GBB, BYTES))
OPERATION(N_("Fills %s with %s."), "01", OP(IL, WORDS), OP(ILA, WORDS), OP(ILH, HALFWORDS))
OPERATION(N_("Fills the high half of %s with %s, and clears the low half."), "01", OP(ILHU, WORDS))
OPERATION(N_("Sets the bits of %s in the low half of %s."), "10", OP(IOHL, WORDS))
OPERATION(N_("Shifts %s left by %s bits into %s."), "120",
          OP(SHL, WORDS), OP(SHLI, WORDS), OP(SHLH, HALFWORDS), OP(SHLHI, HALFWORDS), OP(SHLQBI, QUADWORD),
          OP(SHLQBII, QUADWORD))
OPERATION(N_("Rotates %s left by %s bits into %s."), "120",
          OP(ROT, WORDS), OP(ROTI, WORDS), OP(ROTH, HALFWORDS), OP(ROTHI, HALFWORDS), OP(ROTQBI, QUADWORD),
          OP(ROTQBII, QUADWORD))
OPERATION(N_("Shifts %s right by −(%s) bits into %s, filling with zeros."), "120",
          OP(ROTM, WORDS), OP(ROTMI, WORDS), OP(ROTHM, HALFWORDS), OP(ROTHMI, HALFWORDS), OP(ROTQMBI, QUADWORD),
          OP(ROTQMBII, QUADWORD))
OPERATION(N_("Shifts %s right by −(%s) bits into %s, keeping the sign."), "120",
          OP(ROTMA, WORDS), OP(ROTMAI, WORDS), OP(ROTMAH, HALFWORDS), OP(ROTMAHI, HALFWORDS))
OPERATION(N_("Shifts %s left by %s bytes into %s."), "120", OP(SHLQBY, QUADWORD), OP(SHLQBYI, QUADWORD))
OPERATION(N_("Shifts %s left by %s bytes into %s."), "1/0", OP(SHLQBYBI, QUADWORD))
OPERATION(N_("Rotates %s left by %s bytes into %s."), "120", OP(ROTQBY, QUADWORD), OP(ROTQBYI, QUADWORD))
OPERATION(N_("Rotates %s left by %s bytes into %s."), "1/0", OP(ROTQBYBI, QUADWORD))
OPERATION(N_("Shifts %s right by −(%s) bytes into %s, filling with zeros."), "120",
          OP(ROTQMBY, QUADWORD), OP(ROTQMBYI, QUADWORD))
OPERATION(N_("Shifts %s right by −(%s) bytes into %s, filling with zeros."), "1/0", OP(ROTQMBYBI, QUADWORD))
OPERATION(N_("Sets %s to the shufb pattern that inserts one element at %s."), "01",
          OP(CBD, BYTES), OP(CHD, HALFWORDS), OP(CWD, WORDS), OP(CDD, DOUBLEWORDS))
OPERATION(N_("Sets %s to the shufb pattern that inserts one element at %s."), "0+",
          OP(CBX, BYTES), OP(CHX, HALFWORDS), OP(CWX, WORDS), OP(CDX, DOUBLEWORDS))
OPERATION(N_("Loads the aligned quadword at %s into %s."), "10", OP(LQD, PLAIN), OP(LQA, PLAIN), OP(LQR, PLAIN))
OPERATION(N_("Loads the aligned quadword at %s into %s."), "+0", OP(LQX, PLAIN))
OPERATION(N_("Stores %s in the aligned quadword at %s."), "01", OP(STQD, PLAIN), OP(STQA, PLAIN), OP(STQR, PLAIN))
OPERATION(N_("Stores %s in the aligned quadword at %s."), "0+", OP(STQX, PLAIN))
OPERATION(N_("Branches to %s."), "0", OP(BR, PLAIN), OP(BRA, PLAIN), OP(BI, PLAIN), OP(BID, DISABLES), OP(BIE, ENABLES))
OPERATION(N_("Branches to %s if word 0 of %s is zero."), "10",
          OP(BRZ, PLAIN), OP(BIZ, PLAIN), OP(BIZD, DISABLES), OP(BIZE, ENABLES))
OPERATION(N_("Branches to %s if word 0 of %s is not zero."), "10",
          OP(BRNZ, PLAIN), OP(BINZ, PLAIN), OP(BINZD, DISABLES), OP(BINZE, ENABLES))
OPERATION(N_("Branches to %s if halfword 1 of %s is zero."), "10",
          OP(BRHZ, PLAIN), OP(BIHZ, PLAIN), OP(BIHZD, DISABLES), OP(BIHZE, ENABLES))
OPERATION(N_("Branches to %s if halfword 1 of %s is not zero."), "10",
          OP(BRHNZ, PLAIN), OP(BIHNZ, PLAIN), OP(BIHNZD, DISABLES), OP(BIHNZE, ENABLES))
OPERATION(N_("Calls %s, with the return address in %s."), "10",
          OP(BRSL, PLAIN), OP(BRASL, PLAIN), OP(BISL, PLAIN), OP(BISLD, DISABLES), OP(BISLE, ENABLES))
OPERATION(N_("Calls %s if an event is pending, with the return address in %s."), "10",
          OP(BISLED, PLAIN), OP(BISLEDD, DISABLES), OP(BISLEDE, ENABLES))
OPERATION(N_("Returns from an interrupt."), "", OP(IRET, PLAIN), OP(IRETD, DISABLES), OP(IRETE, ENABLES))
OPERATION(N_("Hints that the branch at %s will go to %s."), "01", OP(HBR, PLAIN), OP(HBRA, PLAIN), OP(HBRR, PLAIN))
OPERATION(N_("Leaves the local store free for a cycle, so that instructions can be fetched."), "", OP(HBRP, PLAIN))
OPERATION(N_("Halts if word 0 of %s equals %s."), "01", OP(HEQ, PLAIN), OP(HEQI, PLAIN))
OPERATION(N_("Halts if word 0 of %s is greater than %s."), "01", OP(HGT, PLAIN), OP(HGTI, PLAIN))
OPERATION(N_("Halts if word 0 of %s is greater than %s, unsigned."), "01", OP(HLGT, PLAIN), OP(HLGTI, PLAIN))
OPERATION(N_("Stops the SPU and signals the PPU."), "", OP(STOP, PLAIN), OP(STOPD, PLAIN))
OPERATION(N_("Finishes earlier stores, then fetches the following instructions again."), "", OP(SYNC, PLAIN))
OPERATION(N_("Finishes earlier stores and channel writes, then fetches the following instructions again."), "",
          OP(SYNCC, PLAIN))
OPERATION(N_("Finishes earlier loads, stores and channel accesses before later ones start."), "", OP(DSYNC, PLAIN))
OPERATION(N_("Does nothing but fill an issue slot."), "", OP(NOP, PLAIN), OP(LNOP, PLAIN))
OPERATION(N_("Reads %s into %s, and waits if the channel is empty."), "10", OP(RDCH, PLAIN))
OPERATION(N_("Writes %s to %s, and waits if the channel is full."), "10", OP(WRCH, PLAIN))
OPERATION(N_("Sets %s to the number of reads or writes that %s allows without waiting."), "01", OP(RCHCNT, PLAIN))
OPERATION(N_("Copies %s to %s."), "10", OP(MFSPR, PLAIN), OP(MTSPR, PLAIN))
OPERATION(N_("Copies the floating-point status and control register to %s."), "0", OP(FSCRRD, PLAIN))
OPERATION(N_("Copies %s to the floating-point status and control register."), "0", OP(FSCRWR, PLAIN))
OPERATION(N_("Is no instruction, and faults if it is executed."), "", OP(INVALID, PLAIN))
/* clang-format on */
