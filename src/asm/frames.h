/* Where clauses come from: a stack of files, macro bodies and repeats. */
#pragma once
#include "asm/substitute.h"

/* What a frame replays. */
typedef struct {
    const GArray *body; /* Clause; it outlives the pass */
    guint64 passes;
    MacroBindings bindings; /* the frame takes them */
    GPtrArray *choices;     /* char *: for .irp, the one value of each pass; the frame takes them; or NULL */
    bool is_macro;
} AsmExpansion;

void asm_frames_init(Assembler *self);
void asm_frames_free(Frames *frames);

/* The statements of these frames have the current one as their parent. They return false past a limit. */
bool asm_push_file(Assembler *self, guint32 file);
bool asm_push_expansion(Assembler *self, AsmExpansion expansion);

/* Reads the next clause into self->clause. Returns false when every frame has ended. */
bool asm_next_clause(Assembler *self);
/* The same, but never past the end of the innermost file or pass. */
bool asm_next_clause_of_frame(Assembler *self);
/* Adds self->clause to the object's statements, and makes it the current one. */
void asm_list_clause(Assembler *self, SpuStatementKind kind);

/* The bindings of the innermost macro call, or NULL outside any. */
MacroBindings *asm_macro_bindings(const Assembler *self);
/* Ends the innermost macro call or repeat. Returns false if there is none. */
bool asm_leave_expansion(Assembler *self);

/* Parses a file's name and reads the file. SPU_NONE after an error. */
gint32 asm_parse_included_file(Assembler *self);
