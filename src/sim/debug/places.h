/* Breakpoints, watchpoints and registers, as people name them. Errors are as in values.h. */
#pragma once
#include "sim/launch.h"
#include "sim/values.h"

/* Appends the addresses (guint32) at which a breakpoint on that line stands. A line of C has one in each basic block
 * that it has code in. A line without code stands for the next that has. @file may leave out folders. Returns the
 * line that was taken, or 0. */
guint spu_places_of_line(const SpuProgram *program, const char *file, guint line, GArray *addresses);

/* Likewise for a line of the first file: of its assembly, or of the C that that was compiled from. */
guint spu_places_of_own_line(const SpuProgram *program, guint line, bool is_of_c, GArray *addresses);
/* The line of the first file's assembly that made the instruction; 0 if another file did. */
guint spu_places_own_line(const SpuProgram *program, guint32 address);

/* A label, an address or FILE:LINE. */
bool spu_places_read_place(const SpuValueReader *reader, const char *text, GArray *addresses);
/* The reader's text is WHERE[,COUNT][,CONDITION]. Appends to an array of SpuBreakpoint. */
bool spu_places_read_breakpoint(const SpuValueReader *reader, GArray *breakpoints);
/* As in "$count>=16" or "$3<f32:0.5". Names are those in use at @address. */
bool spu_places_read_condition(const SpuValueReader *reader, const char *text, guint32 address,
                               SpuBreakCondition *condition);
/* The reader's text is ADDR:LENGTH. */
bool spu_places_read_watchpoint(const SpuValueReader *reader, bool in_main_memory, SpuWatchpoint *watchpoint);

/* What the source calls each register nearest to @address, as in "$count"; or NULL. The caller frees each. */
void spu_places_name_registers(const SpuProgram *program, guint32 address, char *names[SPU_N_REGISTERS]);
/* As in "buffer+16", or NULL if no label in its section comes before it. The caller frees it. */
char *spu_places_name_address(const SpuProgram *program, guint32 address);
/* As in "kernel.s:12", or "0x1a8" without a line. The caller frees it. */
char *spu_places_name_instruction(const SpuProgram *program, guint32 address);
