#include "traps.h"

#define N_TEMPORARIES 6

/* In each, WORK stands for a few random instructions, LOOP for a counted loop of them, and T0 to T5 for its registers.
 */
static const struct {
    const char *name, *subject, *call, *today, *tomorrow;
    bool is_bare;
} kinds[N_TRAPS] = {
    [TRAP_RESULTS] = {"results", .subject = "f:\nLOOP bi $0\n"},
    [TRAP_ARGUMENTS] = {"arguments",
                        .subject = "f: ori $80,$0,0\nLOOP brsl $0,show\nWIPE ori $0,$80,0\n il $80,0\n bi $0\n"},
    [TRAP_WEAK_CALLEE] = {"weak-callee",
                          .subject = "f: ori $80,$0,0\nLOOP brsl $0,show\nWIPE ori $0,$80,0\n il $80,0\n bi $0\n"
                                     ".weak show\nshow:\nWIPE bi $0\n"},
    [TRAP_TAKEN_ADDRESS] = {"taken-address",
                            .subject = "f: ori $80,$0,0\n brsl $0,g\nWIPE ori $0,$80,0\n il $80,0\n bi $0\n"
                                       "g:\nLOOP bi $0\n.data\n.align 4\n.global way\nway: .long g\n",
                            .call = " lqa $2,way\n bisl $0,$2\n"},
    [TRAP_INTERRUPT] = {"interrupt", .subject = "f:\nLOOP iret\n", .call = " ila $2,end\n wrch $ch14,$2\n br f\n",
                        .is_bare = true},
    [TRAP_FRAGMENT] = {"fragment", .subject = "f:\nLOOP", .call = " br f\n", .is_bare = true},
    [TRAP_FLAGS] = {"flags", .subject =
                                 "f:\nloop: lqd T0,0($3)\n fm T1,T0,T0\n fm T2,T1,T0\n fa T3,T2,T1\n stqd T3,2048($3)\n"
                                 " ai $3,$3,16\n ai $4,$4,-1\n brnz $4,loop\nWIPE bi $0\n"},
    [TRAP_EARLY_FLAGS] = {"early-flags", .subject =
                                             "f: lqd T0,0($3)\nloop: fm T1,T0,T0\n stqd T1,2048($3)\n lqd T0,16($3)\n"
                                             " ai $3,$3,16\n ai $4,$4,-1\n brnz $4,loop\nWIPE bi $0\n"},
    [TRAP_SET_VALUE] = {"set-value",
                        .subject =
                            ".set STEP,32\nf:\nloop: lqd T0,0($3)\nWORK stqd T0,16($3)\n lqd T1,STEP($3)\n a T2,T2,T1\n"
                            " ai $3,$3,STEP\n ai $4,$4,-1\n brnz $4,loop\n bi $0\n",
                        .today = "STEP,32", .tomorrow = "STEP,16"},
    [TRAP_CONDITION] = {"condition",
                        .subject =
                            ".set TRACE,0\nf:\nLOOP.if TRACE\n wrch $ch28,T0\n wrch $ch28,T1\n.endif\nWIPE bi $0\n",
                        .today = "TRACE,0", .tomorrow = "TRACE,1"},
    [TRAP_CHOSEN_MACRO] =
        {"chosen-macro",
         .subject =
             ".set MODE,0\n.if MODE\n.macro step\n a T0,T0,T1\n.endm\n.else\n.macro step\n ai T2,T2,2\n.endm\n.endif\n"
             "f:\nloop: lqd T0,0($3)\n step\nWORK stqd T0,2048($3)\n ai $3,$3,16\n ai $4,$4,-1\n brnz $4,loop\n bi "
             "$0\n",
         .today = "MODE,0", .tomorrow = "MODE,1"},
    [TRAP_CHOSEN_CONSTANT] =
        {"chosen-constant",
         .subject = ".set MODE,0\nf: lqr T1,mask\nloop: lqd T0,0($3)\n and T0,T0,T1\n andi T0,T0,1\n stqd T0,2048($3)\n"
                    " ai $3,$3,16\n ai $4,$4,-1\n brnz $4,loop\n bi $0\n"
                    ".section .rodata\n.align 4\nmask:\n.if MODE\n.fill 4,4,2\n.else\n.fill 4,4,1\n.endif\n",
         .today = "MODE,0", .tomorrow = "MODE,1"},
    [TRAP_LINKED_WORDS] =
        {"linked-words",
         .subject = "f: ila T4,a\n ila T5,b\n cwd T4,0(T4)\n cwd T5,0(T5)\n"
                    "loop: lqr T0,a\n shufb T0,$4,T0,T4\n stqr T0,a\n lqr T1,b\n shufb T1,$3,T1,T5\n stqr T1,b\n"
                    " ai $4,$4,-1\n brnz $4,loop\n lqr T2,a\n lqr T3,b\n bi $0\n"
                    ".data\n.balign 4\n.long 0,0,0\na: .long 0\nb: .long 0\n.long 0,0,0\n"},
    [TRAP_COMPUTED_JUMP] = {"computed-jump",
                            .subject = "f: ila $2,entry\n andi $75,$4,3\n shli $75,$75,2\n a $2,$2,$75\n bi $2\n"
                                       "entry: ai T0,T0,1\n ai T1,T1,2\n rotqbyi T2,T2,3\n ai T3,T3,4\nWORK bi $0\n"},
    [TRAP_ADJUSTED_RETURN] = {"adjusted-return",
                              .subject = "f: ori $80,$0,0\n brsl $0,skip\n ai T0,T0,1\n ai T1,T1,2\n rotqbyi T2,T2,3\n"
                                         " ori $0,$80,0\n il $80,0\n bi $0\nskip: ai $0,$0,4\n bi $0\n"},
    [TRAP_POLL] =
        {"poll",
         .subject =
             "f: ai $3,$3,-256\n wrch $ch16,$3\n il $2,0\n wrch $ch17,$2\n wrch $ch20,$2\n ilhu $2,2\n wrch $ch18,$2\n"
             " il $2,32\n wrch $ch19,$2\n il $2,0x40\n wrch $ch21,$2\n"
             "loop: lqd T0,16($3)\n lqd T1,0($3)\n mpyi T2,T1,3\n mpyi T2,T2,3\n stqd T2,64($3)\n brz T0,loop\n bi "
             "$0\n"},
    [TRAP_STORED_CODE] = {"stored-code",
                          .subject = "f: lqr $2,other\n stqr $2,loop\n sync\n.align 4\n"
                                     "loop: ai T0,T0,1\n ai T1,T1,1\n nop\n lnop\n mpy T2,T0,T1\n a T3,T3,T2\n ai "
                                     "$4,$4,-1\n brnz $4,loop\n bi $0\n"
                                     ".align 4\nother: ai T1,T0,5\n ai T0,T1,7\n ai T2,T3,9\n ai T3,T2,1\n bi $0\n"},
    [TRAP_FRAME] = {"frame",
                    .subject =
                        "f: il $2,-4096\n a $1,$1,$2\n ori $75,$1,0\n stqd T0,32($75)\n stqd T1,48($75)\n il $2,4096\n"
                        " lqd T2,32($75)\n lqd T3,48($75)\n a $1,$1,$2\n mpy T4,T2,T3\n bi $0\n"},
};

static void append_work(GString *text, GRand *random)
{
    static const char *const ops[] = {"a", "xor", "mpy", "mpyu", "rot", "rotqby", "sf", "shlqbi"};
    for (int i = g_rand_int_range(random, 2, 6), latest = 0; i > 0; i--) {
        int target = i == 1 ? 0 : g_rand_int_range(random, 1, N_TEMPORARIES);
        g_string_append_printf(text, " %s T%d,T%d,T%d\n", ops[g_rand_int_range(random, 0, G_N_ELEMENTS(ops))], target,
                               latest, g_rand_boolean(random) ? latest : g_rand_int_range(random, 0, N_TEMPORARIES));
        latest = target;
    }
}

static char *make_subject(TrapKind kind, GRand *random)
{
    GString *text = g_string_new(".global f\n");
    g_autoptr(GString) work = g_string_new(NULL), wipe = g_string_new(NULL);
    append_work(work, random);
    for (guint i = 0; i < N_TEMPORARIES; i++)
        g_string_append_printf(wipe, " il T%u,0\n", i);
    g_string_append(text, kinds[kind].subject);
    g_string_replace(text, "LOOP",
                     "loop: lqd T0,0($3)\nWORK stqd T0,2048($3)\n ai $3,$3,16\n ai $4,$4,-1\n brnz $4,loop\n", 0);
    g_string_replace(text, "WORK", work->str, 0);
    g_string_replace(text, "WIPE", wipe->str, 0);
    /* Outside a function, even the ABI's scratch registers are someone's. */
    int first = kinds[kind].is_bare && g_rand_boolean(random) ? 74 : g_rand_int_range(random, 5, 75 - N_TEMPORARIES);
    for (int i = 0; i < N_TEMPORARIES; i++) {
        g_autofree char *name = g_strdup_printf("T%d", i), *number = g_strdup_printf("$%d", first + i);
        g_string_replace(text, name, number, 0);
    }
    return g_string_free(text, FALSE);
}

Trap trap_make(TrapKind kind, GRand *random)
{
    /* The subject's data begins at a multiple of 16, plus some words, whatever the size of its code. */
    GString *before = g_string_new(NULL);
    g_string_printf(before,
                    ".data\n.align 4\n.space %d\n.text\n.global _start,show,end\n_start:\n%send: stop 0x2000\nshow:\n",
                    4 * g_rand_int_range(random, 1, 4), kinds[kind].call ? kinds[kind].call : " brsl $0,f\n");
    for (guint reg = 3; reg <= 74; reg++)
        g_string_append_printf(before, " stqa $%u,0x%x\n", reg, TRAP_BUFFER + TRAP_BUFFER_BYTES + 16 * reg);
    g_string_append_printf(before, " bi $0\n.space %d\n", 8 * g_rand_int_range(random, 0, 16));
    return (Trap){kinds[kind].name,  make_subject(kind, random), g_string_free(before, FALSE), g_strdup(" br end\n"),
                  kinds[kind].today, kinds[kind].tomorrow,       !kinds[kind].is_bare};
}

void trap_clear(Trap *self)
{
    g_free(self->subject);
    g_free(self->before);
    g_free(self->after);
}
