#include "transform/values/rules.h"

static const struct {
    SpuRewriteKind kind;
    const char *text;
} lines[] = {
#define RULE(kind, text) {SPU_REWRITE_##kind, text},
#include "transform/values/rules.def"
#undef RULE
};

typedef struct {
    const char *at;
    SpuOp listed; /* what "@" stands for */
    SpuRule rule;
} RuleParser;

static bool skip(RuleParser *self, const char *text)
{
    self->at += strspn(self->at, " ");
    bool is_next = g_str_has_prefix(self->at, text);
    self->at += is_next ? strlen(text) : 0;
    return is_next;
}

static void expect(RuleParser *self, const char *text)
{
    if (!skip(self, text))
        g_error("the rule “%s” lacks “%s” at “%s”", self->rule.text, text, self->at);
}

static guint32 parse_number(RuleParser *self)
{
    char *end;
    guint32 number = (guint32)g_ascii_strtoll(self->at, &end, 0);
    self->at = end;
    return number;
}

static SpuOp parse_op(RuleParser *self)
{
    if (skip(self, "@"))
        return self->listed;
    gsize length = strcspn(self->at, " :(");
    SpuOp op = spu_op_find(self->at, length);
    g_assert(spu_op_is_pure(op));
    self->at += length;
    return op;
}

/* pattern = number | letter | op "(" pattern ("," pattern)* ")" */
static guint8 parse_pattern(RuleParser *self)
{
    SpuPattern part = {0};
    skip(self, "");
    char first = self->at[0];
    if (g_ascii_isdigit(first) || first == '-') {
        part.kind = SPU_PATTERN_NUMBER;
        part.number = parse_number(self);
    } else if (strchr(" ,)", self->at[1])) {
        part.kind = g_ascii_isupper(first) ? SPU_PATTERN_INVARIANT : SPU_PATTERN_VALUE;
        part.variable = (guint8)(g_ascii_tolower(*self->at++) - 'a');
    } else {
        part.kind = SPU_PATTERN_OP;
        part.op = (guint8)parse_op(self);
        for (guint i = 0; i < spu_op_count_reads(part.op); i++) {
            expect(self, i == 0 ? "(" : ",");
            part.operands[i] = parse_pattern(self);
        }
        expect(self, ")");
    }
    g_assert(self->rule.n_parts < SPU_MAX_PATTERN_PARTS);
    self->rule.parts[self->rule.n_parts] = part;
    return (guint8)self->rule.n_parts++;
}

/* rule = pattern "=>" pattern ("if zero" pattern | "if aligned" number)? */
static void parse_rule(RuleParser self, GArray **rules_by_op)
{
    self.rule.from = parse_pattern(&self);
    expect(&self, "=>");
    self.rule.to = parse_pattern(&self);
    self.rule.has_condition = skip(&self, "if zero");
    if (self.rule.has_condition)
        self.rule.zero = parse_pattern(&self);
    else if (skip(&self, "if aligned"))
        self.rule.alignment = parse_number(&self);
    g_assert(*self.at == '\0');
    g_array_append_val(rules_by_op[self.rule.parts[self.rule.from].op], self.rule);
}

static gpointer parse_lines(G_GNUC_UNUSED gpointer data)
{
    GArray **rules = g_new(GArray *, SPU_N_OPS);
    for (guint op = 0; op < SPU_N_OPS; op++)
        rules[op] = g_array_new(FALSE, FALSE, sizeof(SpuRule));
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        RuleParser parser = {lines[i].text, SPU_OP_INVALID, {.kind = lines[i].kind, .text = lines[i].text}};
        const char *colon = strchr(parser.at, ':');
        if (!colon)
            parse_rule(parser, rules);
        while (colon && !skip(&parser, ":"))
            parse_rule((RuleParser){colon + 1, parse_op(&parser), parser.rule}, rules);
    }
    return rules;
}

const SpuRule *spu_rules_for(SpuOp op, guint *count)
{
    static GOnce once = G_ONCE_INIT;
    GArray **rules_by_op = g_once(&once, parse_lines, NULL);
    *count = rules_by_op[op]->len;
    return (const SpuRule *)(void *)rules_by_op[op]->data;
}
